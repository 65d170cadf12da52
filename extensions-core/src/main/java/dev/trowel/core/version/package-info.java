/** Version comparison with Gardener's rules. */
@NullMarked
package dev.trowel.core.version;

import org.jspecify.annotations.NullMarked;

/** Status patches, as pure functions. */
@NullMarked
package dev.trowel.core.internal.status;

import org.jspecify.annotations.NullMarked;

/** The loop behind every wait. */
@NullMarked
package dev.trowel.core.internal.shared.wait;

import org.jspecify.annotations.NullMarked;

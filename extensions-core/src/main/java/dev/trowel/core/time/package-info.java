/** Durations as Gardener writes them. */
@NullMarked
package dev.trowel.core.time;

import org.jspecify.annotations.NullMarked;

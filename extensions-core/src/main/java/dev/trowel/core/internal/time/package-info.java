/** Durations and instants as Gardener writes them. */
@NullMarked
package dev.trowel.core.internal.time;

import org.jspecify.annotations.NullMarked;

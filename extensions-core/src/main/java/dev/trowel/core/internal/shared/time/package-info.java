/** Parses, prints and checks durations. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.time;

import org.jspecify.annotations.NullMarked;

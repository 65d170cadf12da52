/** Limits how often progress is written to a status. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.progress;

import org.jspecify.annotations.NullMarked;

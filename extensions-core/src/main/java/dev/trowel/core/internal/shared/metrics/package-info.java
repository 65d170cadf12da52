/** Counters and histograms, without a dependency on a metrics library. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.metrics;

import org.jspecify.annotations.NullMarked;

/** Metrics in a Micrometer registry. Micrometer is optional, so nothing here loads without one. */
@NullMarked
package dev.trowel.core.internal.metrics;

import org.jspecify.annotations.NullMarked;

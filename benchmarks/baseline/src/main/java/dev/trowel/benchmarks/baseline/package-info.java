/** The provider as one would write it without Trowel. */
@NullMarked
package dev.trowel.benchmarks.baseline;

import org.jspecify.annotations.NullMarked;

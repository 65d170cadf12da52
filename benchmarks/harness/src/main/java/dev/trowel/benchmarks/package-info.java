/** Benchmarks. They are run by hand, and their figures are in the docs. */
@NullMarked
package dev.trowel.benchmarks;

import org.jspecify.annotations.NullMarked;

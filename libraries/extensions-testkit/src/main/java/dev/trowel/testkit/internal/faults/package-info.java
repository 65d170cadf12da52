/** Disturbs requests and watches, and judges the runs of a fault sweep. */
@NullMarked
package dev.trowel.testkit.internal.faults;

import org.jspecify.annotations.NullMarked;

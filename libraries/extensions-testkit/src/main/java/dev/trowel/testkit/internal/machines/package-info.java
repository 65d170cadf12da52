/** The stand-in for machine-controller-manager. */
@NullMarked
package dev.trowel.testkit.internal.machines;

import org.jspecify.annotations.NullMarked;

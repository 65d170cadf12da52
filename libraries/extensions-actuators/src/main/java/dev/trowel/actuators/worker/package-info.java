/** The generic Worker actuator. Start at {@link dev.trowel.actuators.worker.Machines}. */
@NullMarked
package dev.trowel.actuators.worker;

import org.jspecify.annotations.NullMarked;

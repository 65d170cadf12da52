/** The generic actuator for ControlPlanes. */
@NullMarked
package dev.trowel.actuators.controlplane;

import org.jspecify.annotations.NullMarked;

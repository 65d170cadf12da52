package dev.trowel.kinds;

import dev.trowel.core.internal.lifecycle.Hooks;
import dev.trowel.core.internal.lifecycle.Operation;
import java.time.Duration;

/** Repeats an operation whose actuator asks for that. */
final class ControlPlaneHooks implements Hooks<ControlPlane> {
  @Override
  public void outcome(Operation<ControlPlane> operation, boolean succeeded) {
    if (operation.verb().builds() && operation.result(ControlPlane.REQUEUE).orElse(false)) {
      operation.repeatAfter(Duration.ofSeconds(2));
    }
  }
}

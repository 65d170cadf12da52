package dev.trowel.kinds;

import dev.trowel.core.internal.lifecycle.Hooks;
import dev.trowel.core.internal.lifecycle.Operation;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Repeats an operation if its actuator has set {@link ControlPlane#REQUEUE}. */
final class ControlPlaneHooks implements Hooks<ControlPlane> {
  @Override
  public void outcome(Operation<ControlPlane> operation, @Nullable Throwable failure) {
    if (operation.verb().builds() && operation.result(ControlPlane.REQUEUE).orElse(false)) {
      operation.repeatAfter(Duration.ofSeconds(2));
    }
  }
}

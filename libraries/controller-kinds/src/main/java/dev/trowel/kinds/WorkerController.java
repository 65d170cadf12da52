package dev.trowel.kinds;

import dev.trowel.core.Actuator;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.internal.lifecycle.ExtensionKind;
import java.time.Duration;

/**
 * Builds the controller that serves the {@link Worker} objects of one provider type. If it may
 * watch MachineDeployments, it also reconciles a Worker when the shoot's owner has finished a
 * manual in-place update.
 */
public final class WorkerController {
  private WorkerController() {}

  /** Returns a builder of a controller for this {@code spec.type}. */
  public static ExtensionControllerBuilder<Worker> builder(String type, Actuator<Worker> actuator) {
    return new ExtensionControllerBuilder<>(
        new ExtensionKind<>(Worker.class)
            .with(Trait.STATE_IS_THE_GARDENLETS)
            .without(Trait.MIGRATE_DROPS_ALL_FINALIZERS)
            .limitedTo(Duration.ofMinutes(20))
            .usesSecrets("get")
            .alwaysWatches(ManualUpdates.watch())
            .says(Verb.MIGRATE, "Starting migration of the Worker")
            .says(Verb.RESTORE, "", "Successfully reconciled Worker"),
        type,
        actuator);
  }
}

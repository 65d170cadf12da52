package dev.trowel.infrastructure;

import dev.trowel.core.Actuator;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.internal.lifecycle.ExtensionKind;
import java.time.Duration;

/** Builds the controller that serves the Infrastructures of one provider type. */
public final class InfrastructureController {
  /** The finalizer that the controller keeps on an object while it may have cloud resources. */
  public static final String FINALIZER = "extensions.gardener.cloud/infrastructure";

  private InfrastructureController() {}

  /**
   * A builder for the controller. The time limit of a reconcile is 20 minutes by default.
   *
   * @param type the value of {@code spec.type} that the controller serves
   */
  public static ExtensionControllerBuilder<Infrastructure> builder(
      String type, Actuator<Infrastructure> actuator) {
    // The strings are Gardener's own, with their uneven capitals.
    return new ExtensionControllerBuilder<>(
        new ExtensionKind<>(Infrastructure.class)
            .with(Trait.RESTORE_SUCCEEDS_LAST)
            .without(Trait.MIGRATE_DROPS_ALL_FINALIZERS)
            .limitedTo(Duration.ofMinutes(20))
            .usesSecrets("get")
            .says(
                Verb.RECONCILE,
                "Reconciling the infrastructure",
                "Successfully reconciled infrastructure",
                "Error reconciling infrastructure",
                "Error checking infrastructure config")
            .says(Verb.RESTORE, "", "", "", "Error checking Infrastructure config")
            .says(Verb.MIGRATE, "Starting migration of the Infrastructure"),
        type,
        actuator);
  }
}

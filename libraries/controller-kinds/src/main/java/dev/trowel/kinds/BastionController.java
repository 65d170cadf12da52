package dev.trowel.kinds;

import dev.trowel.core.Actuator;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.internal.lifecycle.ExtensionKind;
import java.time.Duration;

/**
 * Builds the controller that serves the {@link Bastion} objects of one provider type. Bastions take
 * no part in a control plane migration.
 */
public final class BastionController {
  private BastionController() {}

  /** Returns a builder of a controller for this {@code spec.type}. */
  public static ExtensionControllerBuilder<Bastion> builder(
      String type, Actuator<Bastion> actuator) {
    return new ExtensionControllerBuilder<>(
        new ExtensionKind<>(Bastion.class)
            .with(Trait.FORCED_BY_ITSELF)
            .without(Trait.MIGRATES, Trait.STOPS_FOR_FAILED_SHOOT)
            .limitedTo(Duration.ofMinutes(20))
            .says(Verb.RECONCILE, "", "", "", "Error checking bastion config")
            .says(Verb.DELETE, "", "Successfully reconciled Bastion"),
        type,
        actuator);
  }
}

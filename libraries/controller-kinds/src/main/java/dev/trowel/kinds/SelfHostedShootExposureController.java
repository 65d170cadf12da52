package dev.trowel.kinds;

import dev.trowel.core.Actuator;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.internal.lifecycle.ExtensionKind;
import java.time.temporal.ChronoUnit;

/**
 * Builds the controller that serves the {@link SelfHostedShootExposure} objects of one provider
 * type. They take no part in a control plane migration, and have no time limit by default.
 */
public final class SelfHostedShootExposureController {
  private SelfHostedShootExposureController() {}

  /** Returns a builder of a controller for this {@code spec.type}. */
  public static ExtensionControllerBuilder<SelfHostedShootExposure> builder(
      String type, Actuator<SelfHostedShootExposure> actuator) {
    return new ExtensionControllerBuilder<>(
        new ExtensionKind<>(SelfHostedShootExposure.class)
            .without(Trait.MIGRATES, Trait.STOPS_FOR_FAILED_SHOOT)
            .limitedTo(ChronoUnit.CENTURIES.getDuration())
            .says(Verb.DELETE, "", "Successfully reconciled SelfHostedShootExposure")
            .hooks(new ExposureHooks()),
        type,
        actuator);
  }
}

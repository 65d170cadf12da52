package dev.trowel.kinds;

import dev.trowel.core.Actuator;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.internal.lifecycle.ExtensionKind;

/** Builds the controller that serves the {@link Extension} objects of one provider type. */
public final class ExtensionController {
  private ExtensionController() {}

  /**
   * Returns a builder of a controller for this {@code spec.type}. Its finalizer is {@code
   * extensions.gardener.cloud/<type>}.
   */
  public static ExtensionControllerBuilder<Extension> builder(
      String type, Actuator<Extension> actuator) {
    return builder(type, type, actuator);
  }

  /**
   * Returns a builder of a controller with the finalizer {@code
   * extensions.gardener.cloud/<finalizerSuffix>}. Use it to take over from an extension whose
   * finalizer is not named after its type.
   */
  public static ExtensionControllerBuilder<Extension> builder(
      String type, String finalizerSuffix, Actuator<Extension> actuator) {
    return new ExtensionControllerBuilder<>(
        new ExtensionKind<>(Extension.class)
            .with(Trait.LIVES_OUTSIDE_SHOOTS)
            .finalizedAs(finalizerSuffix)
            .says(
                Verb.DELETE,
                "",
                "Successfully deleted the Extension",
                "Error deleting the Extension")
            .says(
                Verb.MIGRATE,
                "Migrate Extension resource.",
                "Successfully migrated Extension resource",
                "Error migrating Extension resource")
            .says(
                Verb.RESTORE,
                "Restoring Extension resource",
                "Successfully restored Extension resource",
                "Unable to restore Extension resource"),
        type,
        actuator);
  }
}

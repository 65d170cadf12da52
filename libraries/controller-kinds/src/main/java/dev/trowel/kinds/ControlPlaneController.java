package dev.trowel.kinds;

import dev.trowel.core.Actuator;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.internal.lifecycle.ExtensionKind;

/** Builds the controller that serves the {@link ControlPlane} objects of one provider type. */
public final class ControlPlaneController {
  private ControlPlaneController() {}

  /** Returns a builder of a controller for this {@code spec.type}. */
  public static ExtensionControllerBuilder<ControlPlane> builder(
      String type, Actuator<ControlPlane> actuator) {
    return new ExtensionControllerBuilder<>(
        new ExtensionKind<>(ControlPlane.class).usesSecrets("get").hooks(new ControlPlaneHooks()),
        type,
        actuator);
  }
}

package dev.trowel.kinds;

import dev.trowel.core.Actuator;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.internal.lifecycle.ExtensionKind;

/** Builds the controller that serves the {@link Network} objects of one provider type. */
public final class NetworkController {
  private NetworkController() {}

  /** Returns a builder of a controller for this {@code spec.type}. */
  public static ExtensionControllerBuilder<Network> builder(
      String type, Actuator<Network> actuator) {
    return new ExtensionControllerBuilder<>(new ExtensionKind<>(Network.class), type, actuator);
  }
}

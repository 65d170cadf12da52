package dev.trowel.kinds;

import dev.trowel.core.Actuator;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.internal.lifecycle.ExtensionKind;

/** Builds the controller that serves the {@link ContainerRuntime} objects of one provider type. */
public final class ContainerRuntimeController {
  private ContainerRuntimeController() {}

  /** Returns a builder of a controller for this {@code spec.type}. */
  public static ExtensionControllerBuilder<ContainerRuntime> builder(
      String type, Actuator<ContainerRuntime> actuator) {
    return new ExtensionControllerBuilder<>(
        new ExtensionKind<>(ContainerRuntime.class), type, actuator);
  }
}

package dev.trowel.kinds;

import dev.trowel.core.Actuator;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.internal.lifecycle.ExtensionKind;

/**
 * Builds the controller that serves the {@link OperatingSystemConfig} objects of one provider type.
 */
public final class OperatingSystemConfigController {
  private OperatingSystemConfigController() {}

  /** Returns a builder of a controller for this {@code spec.type}. */
  public static ExtensionControllerBuilder<OperatingSystemConfig> builder(
      String type, Actuator<OperatingSystemConfig> actuator) {
    return new ExtensionControllerBuilder<>(
        new ExtensionKind<>(OperatingSystemConfig.class)
            .finalizedAs("operatingsystemconfigs")
            .usesSecrets("get", "create", "patch")
            .hooks(new OperatingSystemConfigHooks()),
        type,
        actuator);
  }
}

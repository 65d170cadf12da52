package dev.trowel.kinds;

import dev.trowel.core.Actuator;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.lifecycle.ExtensionKind;

/**
 * Builds the controller that serves the {@link DNSRecord} objects of one provider type. A record
 * that was never created is deleted without a call of the actuator.
 */
public final class DNSRecordController {
  private DNSRecordController() {}

  /** Returns a builder of a controller for this {@code spec.type}. */
  public static ExtensionControllerBuilder<DNSRecord> builder(
      String type, Actuator<DNSRecord> actuator) {
    return new ExtensionControllerBuilder<>(
        new ExtensionKind<>(DNSRecord.class)
            .with(Trait.LIVES_OUTSIDE_SHOOTS, Trait.ADMITS_GARDEN_NAMESPACE)
            .usesSecrets("get")
            .hooks(new DNSRecordHooks()),
        type,
        actuator);
  }
}

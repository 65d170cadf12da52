package dev.trowel.kinds;

import dev.trowel.core.Actuator;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.decision.Verdict;
import dev.trowel.core.internal.lifecycle.ExtensionKind;

/**
 * Builds the controller that serves the {@link BackupEntry} objects of one provider type. It keeps
 * a finalizer on their Secrets. An entry whose Secret is gone is deleted without a call.
 */
public final class BackupEntryController {
  private BackupEntryController() {}

  /** Starts the description of a controller for this {@code spec.type}. */
  public static ExtensionControllerBuilder<BackupEntry> builder(
      String type, Actuator<BackupEntry> actuator) {
    return new ExtensionControllerBuilder<>(
        new ExtensionKind<>(BackupEntry.class)
            .without(Trait.READS_CLUSTER, Trait.STOPS_FOR_FAILED_SHOOT, Trait.FORCED_BY_SHOOT)
            .usesSecrets("get", "patch")
            .alsoWatches(BackupHooks.ENTRIES_OF_NAMESPACES)
            .hooks(new BackupHooks<>(BackupEntry.class, Verdict.RELEASE)),
        type,
        actuator);
  }
}

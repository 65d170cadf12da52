package dev.trowel.kinds;

import dev.trowel.core.Actuator;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.decision.Verdict;
import dev.trowel.core.internal.lifecycle.ExtensionKind;

/**
 * Builds the controller that serves the {@link BackupEntry} objects of one provider type. An entry
 * needs its credentials to delete the backups, so the controller keeps a finalizer on the Secret.
 * If the Secret is gone anyway, the entry is deleted without a call of the actuator.
 */
public final class BackupEntryController {
  private BackupEntryController() {}

  /** Returns a builder of a controller for this {@code spec.type}. */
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

package dev.trowel.kinds;

import dev.trowel.core.Actuator;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.internal.decision.Verdict;
import dev.trowel.core.internal.lifecycle.ExtensionKind;

/**
 * Builds the controller that serves the {@link BackupBucket} objects of one provider type. Buckets
 * take no part in a control plane migration, so it only reconciles and deletes. A bucket needs its
 * credentials to be deleted, so the controller keeps a finalizer on the Secret.
 */
public final class BackupBucketController {
  private BackupBucketController() {}

  /** Returns a builder of a controller for this {@code spec.type}. */
  public static ExtensionControllerBuilder<BackupBucket> builder(
      String type, Actuator<BackupBucket> actuator) {
    return new ExtensionControllerBuilder<>(
        new ExtensionKind<>(BackupBucket.class)
            .without(
                Trait.MIGRATES,
                Trait.READS_CLUSTER,
                Trait.STOPS_FOR_FAILED_SHOOT,
                Trait.FORCED_BY_SHOOT)
            .usesSecrets("get", "patch")
            .says(
                Verb.RECONCILE,
                "Reconciling the backupbucket",
                "Successfully reconciled backupbucket",
                "Error reconciling backupbucket")
            .hooks(new BackupHooks<>(BackupBucket.class, Verdict.PROCEED)),
        type,
        actuator);
  }
}

package dev.trowel.examples.local;

import dev.trowel.actuators.backup.BackupEntryActuator;
import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.kinds.BackupEntry;
import java.io.IOException;

/**
 * Gives each BackupEntry a directory in its bucket, and etcd its Secret. When the shoot moves, the
 * directory stays in the old bucket until the gardenlet deletes the {@code source-} entry that
 * stands for it.
 */
record EntryActuator(DirectoryCloud cloud) implements Actuator<BackupEntry> {
  @Override
  public void reconcile(BackupEntry entry, Context context) throws Exception {
    if (!Buckets.isName(entry.spec().bucketName())) {
      throw new ExtensionException(
          entry + ": spec.bucketName: must be lower-case letters, digits, dots and dashes",
          ErrorCode.CONFIGURATION_PROBLEM);
    }
    LocalProvider.signIn(cloud, context)
        .buckets()
        .createEntry(entry.spec().bucketName(), entry.backupName());
    generic().reconcile(entry, context);
  }

  @Override
  public void delete(BackupEntry entry, Context context) throws Exception {
    generic().delete(entry, context);
  }

  private BackupEntryActuator generic() {
    return BackupEntryActuator.deletingWith(this::deleteBackups);
  }

  private void deleteBackups(BackupEntry entry, Context context) throws IOException {
    if (Buckets.isName(entry.spec().bucketName())) {
      LocalProvider.signIn(cloud, context)
          .buckets()
          .deleteEntry(entry.spec().bucketName(), entry.backupName());
    }
  }
}

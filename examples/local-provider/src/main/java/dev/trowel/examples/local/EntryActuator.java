package dev.trowel.examples.local;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.kinds.BackupEntry;
import java.io.IOException;

/** Gives each BackupEntry a directory in its bucket. It stays there when the shoot moves. */
record EntryActuator(DirectoryCloud cloud) implements Actuator<BackupEntry> {
  @Override
  public void reconcile(BackupEntry entry, Context context) throws IOException {
    if (!Buckets.isName(entry.spec().bucketName())) {
      throw new ExtensionException(
          entry + ": spec.bucketName: must be lower-case letters, digits, dots and dashes",
          ErrorCode.CONFIGURATION_PROBLEM);
    }
    LocalProvider.signIn(cloud, context)
        .buckets()
        .createEntry(entry.spec().bucketName(), entry.name());
  }

  @Override
  public void delete(BackupEntry entry, Context context) throws IOException {
    if (Buckets.isName(entry.spec().bucketName())) {
      LocalProvider.signIn(cloud, context)
          .buckets()
          .deleteEntry(entry.spec().bucketName(), entry.name());
    }
  }
}

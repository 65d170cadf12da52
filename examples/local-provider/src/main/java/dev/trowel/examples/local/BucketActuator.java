package dev.trowel.examples.local;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.kinds.BackupBucket;
import java.io.IOException;

/** Gives each BackupBucket a directory. */
record BucketActuator(DirectoryCloud cloud) implements Actuator<BackupBucket> {
  @Override
  public void reconcile(BackupBucket bucket, Context context) throws IOException {
    LocalProvider.signIn(cloud, context).buckets().create(bucket.name());
  }

  @Override
  public void delete(BackupBucket bucket, Context context) throws IOException {
    LocalProvider.signIn(cloud, context).buckets().delete(bucket.name());
  }
}

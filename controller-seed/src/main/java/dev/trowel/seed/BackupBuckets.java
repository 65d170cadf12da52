package dev.trowel.seed;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.json.Json;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.Seed;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import java.time.Clock;
import java.util.List;
import java.util.Optional;

/**
 * The BackupBucket of a Seed, which is named after its UID. It holds the etcd backups, so it is
 * never deleted in order to be made anew.
 */
record BackupBuckets(ApiClient garden, Clock clock) {
  private static final List<String> COPIED =
      List.of("providerConfig", "credentialsRef", "secretRef");

  /** Creates or patches it, if the Seed has a backup. It does not wait for the bucket. */
  void ensure(Seed seed) {
    Optional<ObjectNode> backup = seed.field(ObjectNode.class, "spec", "backup");
    if (backup.isEmpty()) {
      return;
    }
    checkState(
        backup.get().hasNonNull("credentialsRef") || backup.get().hasNonNull("secretRef"),
        "%s: spec.backup.credentialsRef: Required value",
        seed);
    garden.createOrPatch(
        GardenKinds.BUCKETS, key(seed), bucket -> fill(bucket, seed, backup.get()));
  }

  /** Asks for the deletion of this one bucket, if the Seed has a backup. */
  void delete(Seed seed) {
    if (seed.field(JsonNode.class, "spec", "backup").isPresent()) {
      garden
          .get(GardenKinds.BUCKETS, key(seed))
          .filter(bucket -> !bucket.isDeleting())
          .ifPresent(garden::delete);
    }
  }

  /** The names of all buckets on the Seed. */
  List<String> on(Seed seed) {
    return garden
        .list(Source.all(GardenKinds.BUCKETS).where("spec.seedName", seed.name()))
        .map(AnyObject::name)
        .toList();
  }

  private void fill(ObjectNode bucket, Seed seed, ObjectNode backup) {
    checkState(
        !bucket.path("metadata").has("deletionTimestamp"),
        "BackupBucket %s is being deleted",
        seed.uid());
    bucket
        .withObject("/metadata/annotations")
        .put(Annotations.OPERATION, Annotations.OPERATION_RECONCILE)
        .put(Annotations.TIMESTAMP, Json.microTime(clock.instant()));
    bucket
        .withObjectProperty("metadata")
        .putArray("ownerReferences")
        .add(
            GardenKinds.ownerReference(seed)
                .put("controller", true)
                .put("blockOwnerDeletion", true));
    ObjectNode spec = bucket.withObjectProperty("spec").put("seedName", seed.name()).remove(COPIED);
    spec.withObjectProperty("provider")
        .put("type", backup.path("provider").asText())
        .put(
            "region",
            backup
                .path("region")
                .asText(seed.field(String.class, "spec", "provider", "region").orElse("")));
    spec.setAll(backup.deepCopy().retain(COPIED));
  }

  private static ObjectKey key(Seed seed) {
    return ObjectKey.clusterScoped(seed.uid());
  }
}

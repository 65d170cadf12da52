package dev.trowel.kinds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.trowel.core.Context;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.ResultField;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import org.jspecify.annotations.Nullable;

/**
 * The request for a bucket that holds the etcd backups of a seed's shoots. It is cluster-scoped.
 */
@Group(ExtensionResource.GROUP)
@Version(ExtensionResource.VERSION)
public final class BackupBucket extends ExtensionResource<BackupBucket.Spec, BackupBucket.Status> {
  /**
   * A Secret that the provider has made for access to the bucket; see {@link #generatedSecretKey}.
   */
  public static final ResultField<ObjectKey> GENERATED_SECRET_REF =
      ResultField.of(BackupBucket.class, "generatedSecretRef");

  /**
   * The spec fields that only this kind has.
   *
   * @param region the cloud region
   * @param secretRef the Secret with the credentials; {@link Context#secret()} reads it
   */
  public record Spec(String region, @Nullable ObjectKey secretRef) {
    /** Fills in what is absent. */
    public Spec {
      region = requireNonNullElse(region, "");
    }
  }

  /** The status fields that only this kind has; see {@link #GENERATED_SECRET_REF}. */
  public record Status(@Nullable ObjectKey generatedSecretRef) {}

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  BackupBucket(RawJson json) {
    super(json, Spec.class, Status.class);
  }

  /** Returns where Gardener expects a Secret that the provider makes for this bucket. */
  public ObjectKey generatedSecretKey() {
    return new ObjectKey(
        annotations()
            .getOrDefault(
                "backupbucket.extensions.gardener.cloud/generated-secret-namespace", "garden"),
        "generated-bucket-" + name());
  }
}

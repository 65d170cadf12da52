package dev.trowel.kinds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.trowel.core.Context;
import dev.trowel.core.internal.json.ProviderJson;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One shoot's place in a bucket. It is cluster-scoped, and named {@code [source-]NAMESPACE--UID}
 * after the shoot.
 */
@Group(ExtensionResource.GROUP)
@Version(ExtensionResource.VERSION)
public final class BackupEntry extends ExtensionResource<BackupEntry.Spec, NoFields> {
  /**
   * The spec fields that only this kind has.
   *
   * @param bucketName the BackupBucket
   * @param region the cloud region
   * @param secretRef the Secret with the credentials; {@link Context#secret()} reads it
   */
  public record Spec(String bucketName, String region, @Nullable ObjectKey secretRef) {
    /** Fills in what is absent. */
    public Spec {
      bucketName = requireNonNullElse(bucketName, "");
      region = requireNonNullElse(region, "");
    }
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  BackupEntry(RawJson json) {
    super(json, Spec.class, NoFields.class);
  }

  /**
   * Decodes {@code spec.backupBucketProviderStatus}, the provider status of the bucket. Fields that
   * the class lacks are ignored.
   */
  public <P> Optional<P> backupBucketProviderStatus(Class<P> type) {
    return decode(json -> ProviderJson.decode(json, type), "spec", "backupBucketProviderStatus");
  }
}

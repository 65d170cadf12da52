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
 * The request for one shoot's place in a backup bucket. It is cluster-scoped, and named {@code
 * [source-]NAMESPACE--UID} after the shoot.
 */
@Group(ExtensionResource.GROUP)
@Version(ExtensionResource.VERSION)
public final class BackupEntry extends ExtensionResource<BackupEntry.Spec, NoFields> {
  static final String SOURCE_PREFIX = "source-";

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
   * Returns the name under which the shoot's backups are stored in the bucket: the entry's name
   * without a leading {@code source-}. In a control plane migration, the new seed's gardenlet
   * creates an entry with this prefix for the old bucket, and deletes the entry once the backups
   * are copied. Build paths from this name and not from {@link #name()}, or the backups will stay
   * in the old bucket.
   */
  public String backupName() {
    return name().startsWith(SOURCE_PREFIX) ? name().substring(SOURCE_PREFIX.length()) : name();
  }

  /**
   * Returns the shoot's namespace in the seed, such as {@code shoot--dev--web}: the {@link
   * #backupName()} up to its last {@code --}, or all of it if it has none. The namespace need not
   * exist, since an entry outlives its shoot.
   */
  public String shootNamespace() {
    String name = backupName();
    int uid = name.lastIndexOf("--");
    return uid < 0 ? name : name.substring(0, uid);
  }

  /**
   * Decodes {@code spec.backupBucketProviderStatus}, the provider status of the bucket. Fields that
   * the class lacks are ignored.
   */
  public <P> Optional<P> backupBucketProviderStatus(Class<P> type) {
    return decode(json -> ProviderJson.decode(json, type), "spec", "backupBucketProviderStatus");
  }
}

package dev.trowel.components.checksum;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Strings;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Map;

/**
 * Makes Secrets and ConfigMaps immutable and names them after their content, so that a change rolls
 * the pods that use them. Gardener deletes such an object once nothing {@linkplain References
 * refers} to it.
 */
public final class Unique {
  /** With the value {@code true}, this label hands an object to Gardener's garbage collector. */
  public static final String LABEL = "resources.gardener.cloud/garbage-collectable-reference";

  private Unique() {}

  /** Returns an immutable, labelled copy, whose name ends in eight digits of its values' digest. */
  public static Secret of(Secret secret) {
    return secret.toBuilder()
        .withMetadata(metadata(secret, Checksums.valuesOf(secret)))
        .withImmutable(true)
        .build();
  }

  /** Returns an immutable, labelled copy, whose name ends in eight digits of its values' digest. */
  public static ConfigMap of(ConfigMap configMap) {
    return configMap.toBuilder()
        .withMetadata(metadata(configMap, Checksums.valuesOf(configMap)))
        .withImmutable(true)
        .build();
  }

  private static ObjectMeta metadata(HasMetadata object, Map<String, byte[]> values) {
    ObjectMeta metadata = object.getMetadata();
    checkArgument(
        metadata != null && !Strings.isNullOrEmpty(metadata.getName()),
        "a %s needs a metadata.name to be made unique",
        object.getKind());
    String stem = metadata.getName() + (metadata.getName().endsWith("-") ? "" : "-");
    return metadata.toBuilder()
        .withName(stem + Checksums.digest(values).substring(0, 8))
        .addToLabels(LABEL, "true")
        .build();
  }
}

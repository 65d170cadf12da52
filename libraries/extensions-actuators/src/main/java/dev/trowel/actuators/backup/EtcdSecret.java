package dev.trowel.actuators.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.components.access.WorkloadIdentity;
import dev.trowel.core.SecretData;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.kinds.BackupEntry;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What the Secret should be through which a shoot's etcd reaches the bucket of an entry. */
record EtcdSecret(BackupEntry entry) {
  private static final String CREATED_BY = "backup.gardener.cloud/created-by";
  private static final String IDENTITY = "workloadidentity.security.gardener.cloud/";
  private static final String RENEWAL = IDENTITY + "token-renew-timestamp";

  ObjectKey key() {
    return new ObjectKey(entry.shootNamespace(), prefix() + "etcd-backup");
  }

  /** Whether the entry may delete it. An old Secret does not say who made it. */
  boolean isOwn(AnyObject stored) {
    return stored.annotations().getOrDefault(CREATED_BY, entry.name()).equals(entry.name());
  }

  /** Whether the shoot has been recreated, and the new shoot's entry has written the Secret. */
  boolean isSuccessors(AnyObject stored, AnyObject namespace) {
    String uid = namespace.annotations().get("shoot.gardener.cloud/uid");
    String creator = stored.annotations().get(CREATED_BY);
    return uid != null
        && !isOwn(stored)
        && (prefix() + namespace.name() + "--" + uid).equals(creator);
  }

  /**
   * New values, for the provider to change. With a workload identity, the copy gets its own token.
   */
  Map<String, byte[]> data(SecretData credentials) {
    boolean identity = WorkloadIdentity.isMarked(credentials.labels());
    Map<String, byte[]> data = new TreeMap<>();
    credentials.keys().stream()
        .filter(key -> !identity || key.equals("config"))
        .forEach(key -> data.put(key, credentials.bytes(key)));
    data.put("bucketName", entry.spec().bucketName().getBytes(UTF_8));
    return data;
  }

  /** Replaces the labels, annotations and data. Only the gardenlet's token and its date stay. */
  void writeInto(ObjectNode secret, SecretData credentials, Map<String, byte[]> data) {
    Map<String, String> labels = new HashMap<>();
    Map<String, String> annotations = new HashMap<>(Map.of(CREATED_BY, entry.name()));
    Map<String, String> encoded = new HashMap<>();
    data.forEach((key, value) -> encoded.put(key, Base64.getEncoder().encodeToString(value)));
    if (WorkloadIdentity.isMarked(credentials.labels())) {
      for (String key : List.of(WorkloadIdentity.PURPOSE_LABEL, IDENTITY + "provider")) {
        labels.put(key, required(credentials, "labels", credentials.labels(), key));
      }
      for (String key : List.of(IDENTITY + "name", IDENTITY + "namespace")) {
        annotations.put(key, required(credentials, "annotations", credentials.annotations(), key));
      }
      Optional.ofNullable(credentials.annotations().get(IDENTITY + "context-object"))
          .ifPresent(value -> annotations.put(IDENTITY + "context-object", value));
      keep(secret.at("/metadata/annotations"), RENEWAL, annotations);
      keep(secret.path("data"), "token", encoded);
    }
    replace(secret.withObjectProperty("metadata"), "labels", labels);
    replace(secret.withObjectProperty("metadata"), "annotations", annotations);
    replace(secret, "data", encoded);
  }

  private String prefix() {
    return entry.name().equals(entry.backupName()) ? "" : "source-";
  }

  private static String required(
      SecretData credentials, String field, Map<String, String> values, String key) {
    String value = values.get(key);
    if (value == null) {
      throw new ExtensionException(
          "%s: metadata.%s[%s]: Required value for a workload identity"
              .formatted(credentials, field, key));
    }
    return value;
  }

  private static void keep(JsonNode stored, String key, Map<String, String> wanted) {
    if (stored.hasNonNull(key)) {
      wanted.put(key, stored.path(key).asText());
    }
  }

  /** The server stores no empty map, so one would look like a change in each reconcile. */
  private static void replace(ObjectNode parent, String field, Map<String, String> values) {
    parent.remove(field);
    values.forEach((key, value) -> parent.withObjectProperty(field).put(key, value));
  }
}

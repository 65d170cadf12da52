package dev.trowel.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The decoded values of a Secret. Immutable. {@link #toString} shows no value, so an instance is
 * safe to log.
 */
public final class SecretData {
  private final ObjectKey key;
  private final Map<String, byte[]> values;

  private final Map<String, String> labels;
  private final Map<String, String> annotations;

  private record Content(Map<String, byte[]> data) {}

  private SecretData(
      ObjectKey key,
      Map<String, byte[]> values,
      Map<String, String> labels,
      Map<String, String> annotations) {
    this.labels = labels;
    this.annotations = annotations;
    this.key = key;
    this.values = values;
  }

  /** The values of a Secret with this namespace and name. */
  public static SecretData of(ObjectKey key, Map<String, byte[]> values) {
    return new SecretData(
        key, Map.copyOf(Maps.transformValues(values, byte[]::clone)), Map.of(), Map.of());
  }

  /** The values of a Secret that has been read. */
  public static SecretData of(ApiObject secret) {
    return new SecretData(
        secret.key(),
        Map.copyOf(secret.field(Content.class).orElseThrow().data()),
        secret.labels(),
        secret.annotations());
  }

  /** Reads a Secret from the server; empty if it does not exist. */
  public static Optional<SecretData> read(ApiClient client, ObjectKey key) {
    return client.get(Kinds.SECRETS, key).map(SecretData::of);
  }

  /** The Secret's namespace and name. */
  public ObjectKey key() {
    return key;
  }

  /** The Secret's labels. */
  public Map<String, String> labels() {
    return labels;
  }

  /**
   * The Secret's annotations. Do not log them: kubectl's copy of the manifest holds the values too.
   */
  public Map<String, String> annotations() {
    return annotations;
  }

  /** The keys that the Secret has. */
  public Set<String> keys() {
    return values.keySet();
  }

  /**
   * The bytes that are stored under a key.
   *
   * @throws ExtensionException naming the Secret and the key, if the key is absent
   */
  public byte[] bytes(String name) {
    byte[] value = values.get(name);
    if (value == null) {
      throw new ExtensionException(
          "%s: data.%s: Required value".formatted(this, name),
          ErrorCode.RETRYABLE_CONFIGURATION_PROBLEM);
    }
    return value.clone();
  }

  /**
   * A value as UTF-8 text, without the line break or blanks that an editor leaves around it.
   *
   * @throws ExtensionException naming the Secret and the key, if the key is absent
   */
  public String text(String name) {
    return new String(bytes(name), UTF_8).strip();
  }

  @Override
  public String toString() {
    return "Secret " + key;
  }
}

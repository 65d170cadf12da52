package dev.trowel.components.checksum;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import dev.trowel.components.internal.GoJson;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Computes the checksums that make pods roll when a Secret or ConfigMap changes, as lower-case hex
 * SHA-256. A Go extension computes the same values, so no pod rolls when a Trowel extension takes
 * over.
 */
public final class Checksums {
  private Checksums() {}

  /** Returns the checksum of a Secret's keys and values, as the API server would store them. */
  public static String of(Secret secret) {
    return ofJson(Maps.transformValues(valuesOf(secret), Base64.getEncoder()::encodeToString));
  }

  /** Returns the checksum of a ConfigMap's {@code data}. Its {@code binaryData} does not count. */
  public static String of(ConfigMap configMap) {
    return ofJson(requireNonNullElse(configMap.getData(), Map.of()));
  }

  /**
   * Returns the annotation {@code checksum/secret-<name>}, for the template of pods that use a
   * Secret.
   */
  public static Map<String, String> annotation(Secret secret) {
    return Map.of("checksum/secret-" + secret.getMetadata().getName(), of(secret));
  }

  /**
   * Returns the annotation {@code checksum/configmap-<name>}, for the template of pods that use it.
   */
  public static Map<String, String> annotation(ConfigMap configMap) {
    return Map.of("checksum/configmap-" + configMap.getMetadata().getName(), of(configMap));
  }

  /**
   * Returns the digest that Gardener puts into names: the digest of the values' digests, in the
   * order of their keys. The keys themselves do not count.
   */
  public static String digest(Map<String, byte[]> data) {
    return sha256(
        new TreeMap<>(data)
            .values().stream()
                .map(value -> Hashing.sha256().hashBytes(value).toString())
                .collect(joining()));
  }

  /** Returns the digest of a text in UTF-8. */
  public static String sha256(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString();
  }

  static Map<String, byte[]> valuesOf(Secret secret) {
    return values(secret, secret.getData(), secret.getStringData());
  }

  static Map<String, byte[]> valuesOf(ConfigMap configMap) {
    return values(configMap, configMap.getBinaryData(), configMap.getData());
  }

  private static Map<String, byte[]> values(
      HasMetadata owner,
      @Nullable Map<String, String> encoded,
      @Nullable Map<String, String> plain) {
    Map<String, byte[]> values = new TreeMap<>();
    if (encoded != null) {
      encoded.forEach((key, value) -> values.put(key, decode(owner, key, value)));
    }
    if (plain != null) {
      plain.forEach((key, value) -> values.put(key, requireNonNullElse(value, "").getBytes(UTF_8)));
    }
    return values;
  }

  private static byte[] decode(HasMetadata owner, String key, @Nullable String value) {
    try {
      // The API server passes over line breaks too.
      return Base64.getDecoder().decode(requireNonNullElse(value, "").replaceAll("[\r\n]", ""));
    } catch (IllegalArgumentException e) {
      // Without the cause, which quotes a character of the value.
      throw new ExtensionException(
          "%s %s: the value of %s is not base64"
              .formatted(
                  owner.getKind(),
                  owner.getMetadata() == null ? "without a name" : owner.getMetadata().getName(),
                  key));
    }
  }

  private static String ofJson(Map<String, String> data) {
    ObjectNode json = Json.object();
    data.forEach((key, value) -> json.put(key, requireNonNullElse(value, "")));
    // The API server does not store an empty map, so Go reads it as null.
    return sha256(data.isEmpty() ? "null" : GoJson.text(json));
  }
}

package dev.trowel.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.resource.ObjectKey;
import java.util.Map;
import java.util.Set;

/** The decoded values of a Secret. Immutable; its text form shows no value. */
public final class SecretData {
  private final ObjectKey key;
  private final Map<String, byte[]> values;

  private SecretData(ObjectKey key, Map<String, byte[]> values) {
    this.key = key;
    this.values = values;
  }

  /** The values of a Secret with this namespace and name. */
  public static SecretData of(ObjectKey key, Map<String, byte[]> values) {
    return new SecretData(key, Map.copyOf(Maps.transformValues(values, byte[]::clone)));
  }

  /** The keys that the Secret has. */
  public Set<String> keys() {
    return values.keySet();
  }

  /**
   * A value as it is stored.
   *
   * @throws ExtensionException naming the Secret and the key, if that is absent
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
   * @throws ExtensionException naming the Secret and the key, if that is absent
   */
  public String text(String name) {
    return new String(bytes(name), UTF_8).strip();
  }

  @Override
  public String toString() {
    return "Secret " + key;
  }
}

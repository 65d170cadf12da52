package dev.trowel.components.secrets;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Instant;
import java.util.Base64;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;

/** A Secret as the server has it. */
final class Stored {
  /** The rotation time leads, since a migration creates all Secrets anew and in any order. */
  static final Comparator<Stored> OLDEST_FIRST =
      Comparator.<Stored>comparingLong(each -> each.labels().rotation())
          .thenComparing(Stored::created)
          .thenComparingLong(each -> each.labels().number(Labels.ISSUED_AT).orElse(0L))
          .thenComparing(Stored::name);

  final Secret secret;

  Stored(Secret secret) {
    this.secret = secret;
  }

  String name() {
    return secret.getMetadata().getName();
  }

  ObjectKey key() {
    return ObjectKey.of(secret);
  }

  Instant created() {
    String time = secret.getMetadata().getCreationTimestamp();
    return time == null ? Instant.EPOCH : Instant.parse(time);
  }

  Labels labels() {
    return new Labels(requireNonNullElse(secret.getMetadata().getLabels(), Map.of()));
  }

  Map<String, byte[]> data() {
    Map<String, String> encoded = requireNonNullElse(secret.getData(), Map.of());
    return Maps.transformValues(
        encoded, value -> Base64.getDecoder().decode(Strings.nullToEmpty(value)));
  }

  byte[] bytes(String key) {
    return data().getOrDefault(key, new byte[0]);
  }

  boolean hasDataOf(Stored other) {
    return Objects.equals(secret.getData(), other.secret.getData());
  }

  @Override
  public String toString() {
    return "Secret " + key();
  }
}

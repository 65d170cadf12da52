package dev.trowel.components.secrets;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Longs;
import dev.trowel.components.checksum.Checksums;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The labels of a managed Secret, and the name that follows from them. */
record Labels(Map<String, String> values) {
  static final String IDENTITY = "manager-identity";
  static final String NAME = "name";
  static final String CONFIG = "checksum-of-config";
  static final String SIGNER = "checksum-of-signing-ca";
  static final String ROTATION = "last-rotation-initiation-time";
  static final String ISSUED_AT = "issued-at-time";
  static final String VALID_UNTIL = "valid-until-time";
  static final String RENEW_AFTER = "renew-after-validity-percentage";
  static final String USE_DATA_FOR = "secrets-manager-use-data-for-name";
  static final String BUNDLE_SUFFIX = "-bundle";

  /** The labels that all Secrets of an identity have. */
  static Labels ofIdentity(String identity) {
    return new Labels(ImmutableMap.of("managed-by", "secrets-manager", IDENTITY, identity));
  }

  Labels forCa(CaSpec spec, long rotation) {
    return with(NAME, spec.name)
        .with(CONFIG, ConfigChecksum.of(spec))
        .rotatedAt(rotation)
        .persisted(spec.persist);
  }

  Labels forBundle(String ca, List<byte[]> pems) {
    String name = ca + BUNDLE_SUFFIX;
    return with(NAME, name)
        .with(CONFIG, ConfigChecksum.ofBundle(name, pems))
        .with("bundle-for", ca)
        .rotatedAt(0);
  }

  Labels forCertificate(CertificateSpec spec, Map<String, byte[]> signerData, long rotation) {
    return with(NAME, spec.name)
        .with(CONFIG, ConfigChecksum.of(spec))
        .signedBy(signerData)
        .with(RENEW_AFTER, spec.renewAfterPercent)
        .rotatedAt(rotation)
        .persisted(spec.persist);
  }

  Labels signedBy(Map<String, byte[]> signerData) {
    return with(SIGNER, Checksums.digest(signerData).substring(0, 63));
  }

  Labels rotatedAt(long seconds) {
    return with(ROTATION, seconds == 0 ? "" : Long.toString(seconds));
  }

  Labels validAs(X509Certificate certificate) {
    return with(ISSUED_AT, certificate.getNotBefore().toInstant().getEpochSecond())
        .with(VALID_UNTIL, certificate.getNotAfter().toInstant().getEpochSecond());
  }

  /** A copy with a further label, unless its value is null. */
  Labels with(String key, @Nullable Object value) {
    return value == null ? this : plus(Map.of(key, value.toString()));
  }

  Labels plus(Map<String, String> more) {
    return new Labels(
        ImmutableMap.<String, String>builder().putAll(values).putAll(more).buildKeepingLast());
  }

  String get(String key) {
    return values.getOrDefault(key, "");
  }

  Optional<Long> number(String key) {
    return Optional.ofNullable(Longs.tryParse(get(key)));
  }

  /** The rotation time in Unix seconds, or 0 before the first rotation. */
  long rotation() {
    return number(ROTATION).orElse(0L);
  }

  String secretName() {
    return get(NAME)
        + "-"
        + digest(get(CONFIG) + get(SIGNER), 8)
        + (get(ROTATION).isEmpty() ? "" : "-" + digest(get(ROTATION), 5));
  }

  String selector() {
    return values.entrySet().stream()
        .map(label -> label.getKey() + "=" + label.getValue())
        .collect(joining(","));
  }

  private Labels persisted(boolean persist) {
    return persist ? with("persist", "true") : this;
  }

  private static String digest(String text, int digits) {
    return Checksums.sha256(text).substring(0, digits);
  }
}

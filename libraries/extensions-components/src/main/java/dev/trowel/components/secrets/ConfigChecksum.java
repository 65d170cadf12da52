package dev.trowel.components.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The label {@code checksum-of-config}. For CAs and bundles it equals the structural hash that Go
 * computes of its configuration, so that both give a Secret the same name.
 */
final class ConfigChecksum {
  private static final long FNV_OFFSET = 0xcbf29ce484222325L;
  private static final long FNV_PRIME = 0x100000001b3L;

  private long hash;

  private ConfigChecksum(String type) {
    hash = hashOf(type);
  }

  static String of(CaSpec spec) {
    return new ConfigChecksum("CertificateSecretConfig")
        .field("Name", spec.name)
        .field("CommonName", spec.commonName)
        .field("Organization", spec.organization)
        .field("CertType", "ca")
        .field("Validity", spec.validity)
        .text();
  }

  /** Go's covers its in-memory form of the signer, so this one is our own. */
  static String of(CertificateSpec spec) {
    return new ConfigChecksum("CertificateSpec")
        .field("Name", spec.name)
        .field("CommonName", spec.commonName)
        .field("Organization", spec.organization)
        .field("DNSNames", spec.dnsNames)
        .field("IPAddresses", spec.ipAddresses)
        .field("Usage", spec.usage.name())
        .field("Validity", spec.validity)
        .field("Layout", spec.publishesCa + "," + spec.chainsCa)
        .text();
  }

  static String ofBundle(String name, List<byte[]> pems) {
    return new ConfigChecksum("CertificateBundleSecretConfig")
        .field("Name", name)
        .field("CertificatePEMs", pems.stream().map(Bytes::asList).toList())
        .text();
  }

  @CanIgnoreReturnValue
  private ConfigChecksum field(String name, @Nullable Object value) {
    if (value != null
        && !value.equals("")
        && !(value instanceof Collection<?> all && all.isEmpty())) {
      hash = ofNumbers(hash ^ ofNumbers(hashOf(name), hashOf(value)));
    }
    return this;
  }

  private String text() {
    return Long.toUnsignedString(hash);
  }

  private static long hashOf(Object value) {
    if (value instanceof Collection<?> items) {
      long folded = 0;
      for (Object item : items) {
        folded = ofNumbers(folded, hashOf(item));
      }
      return folded;
    }
    if (value instanceof Duration duration) {
      return ofNumbers(duration.toNanos());
    }
    return fnv1(value instanceof Byte one ? new byte[] {one} : ((String) value).getBytes(UTF_8));
  }

  private static long ofNumbers(long... numbers) {
    return fnv1(
        Bytes.concat(
            Arrays.stream(numbers)
                .map(Long::reverseBytes)
                .mapToObj(Longs::toByteArray)
                .toArray(byte[][]::new)));
  }

  private static long fnv1(byte[] bytes) {
    long result = FNV_OFFSET;
    for (byte each : bytes) {
      result = (result * FNV_PRIME) ^ (each & 0xff);
    }
    return result;
  }
}

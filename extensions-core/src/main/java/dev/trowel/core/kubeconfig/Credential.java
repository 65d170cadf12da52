package dev.trowel.core.kubeconfig;

import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a plugin or a pair of certificate files gave.
 *
 * @param token empty if there is none
 */
record Credential(String token, @Nullable ClientCertificate certificate, Instant expiry) {
  List<X509Certificate> chain() {
    return certificate == null ? List.of() : certificate.chain();
  }

  @Override
  public String toString() {
    return "a credential that lasts until " + expiry;
  }
}

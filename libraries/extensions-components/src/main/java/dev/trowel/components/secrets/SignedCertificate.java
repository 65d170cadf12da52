package dev.trowel.components.secrets;

import dev.trowel.core.SecretData;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;

/** A certificate and its key, as a Secret holds them. Immutable. */
public final class SignedCertificate {
  private final KeyedChain content;

  SignedCertificate(KeyedChain content) {
    this.content = content;
  }

  /**
   * Reads {@code tls.crt} and {@code tls.key}, an RSA key in PKCS#1 or PKCS#8.
   *
   * @throws dev.trowel.core.error.ExtensionException if either is damaged, or they do not belong
   *     together
   */
  public static SignedCertificate read(Secret secret) {
    return new SignedCertificate(
        KeyedChain.ofCertificate(new Stored(new SecretBuilder(secret).build())));
  }

  /** Returns the name of the Secret. It changes with the content, so pods that mount it roll. */
  public String secretName() {
    return content.source.name();
  }

  /** Returns the Secret's {@code tls.crt}, {@code tls.key} and, unless left out, {@code ca.crt}. */
  public SecretData data() {
    return SecretData.of(content.source.key(), content.source.data());
  }

  /** Returns the private key. */
  public PrivateKey privateKey() {
    return content.key;
  }

  /** Returns the certificate, followed by any others in {@code tls.crt}. */
  public List<X509Certificate> chain() {
    return content.chain;
  }

  @Override
  public String toString() {
    return "certificate in " + content.source;
  }
}

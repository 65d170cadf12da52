package dev.trowel.components.secrets;

import dev.trowel.core.error.ExtensionException;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A private key and the certificates that go with it, as read from a Secret. */
final class KeyedChain {
  static final String CA_CERTIFICATE = "ca.crt";
  static final String CA_KEY = "ca.key";
  static final String CERTIFICATE = "tls.crt";
  static final String KEY = "tls.key";

  /** The clocks of two replicas may differ by this much without replacing each other's work. */
  private static final Duration TOLERANCE = Duration.ofMinutes(5);

  final Stored source;
  final PrivateKey key;
  final List<X509Certificate> chain;

  private KeyedChain(Stored source, String certificateField, String keyField) {
    this.source = source;
    this.chain = Pem.certificates(source.bytes(certificateField));
    if (chain.isEmpty()) {
      throw damaged(source, certificateField + " holds no certificate in PEM");
    }
    this.key =
        Pem.privateKey(source.bytes(keyField))
            .orElseThrow(() -> damaged(source, keyField + " holds no unencrypted RSA key in PEM"));
    if (!(key instanceof RSAKey own
        && chain.get(0).getPublicKey() instanceof RSAKey certified
        && own.getModulus().equals(certified.getModulus()))) {
      throw damaged(source, keyField + " is not the RSA key of " + certificateField);
    }
  }

  /** Reads a CA, or raises an {@link ExtensionException} that says what is wrong with it. */
  static KeyedChain ofCa(Stored secret) {
    try {
      KeyedChain ca = new KeyedChain(secret, CA_CERTIFICATE, CA_KEY);
      if (ca.certificate().getBasicConstraints() < 0) {
        throw damaged(secret, CA_CERTIFICATE + " is not the certificate of a CA");
      }
      return ca;
    } catch (ExtensionException e) {
      throw new ExtensionException(
          e.getMessage()
              + ". A CA is never replaced, as that would break trust: restore the Secret, or delete"
              + " it to get a new CA");
    }
  }

  /**
   * Reads a certificate, or raises an {@link ExtensionException} that says what is wrong with it.
   */
  static KeyedChain ofCertificate(Stored secret) {
    return new KeyedChain(secret, CERTIFICATE, KEY);
  }

  static Optional<KeyedChain> ofCertificateIfSound(Stored secret) {
    try {
      return Optional.of(ofCertificate(secret));
    } catch (ExtensionException e) {
      return Optional.empty();
    }
  }

  X509Certificate certificate() {
    return chain.get(0);
  }

  boolean isExpired(Instant now) {
    return !now.isBefore(certificate().getNotAfter().toInstant());
  }

  /** Whether its validity has yet to begin, as after it was issued by a clock that was ahead. */
  boolean isPremature(Instant now) {
    return now.plus(TOLERANCE).isBefore(certificate().getNotBefore().toInstant());
  }

  /** Raises an {@link ExtensionException} that ends with the remedy, unless it is valid now. */
  void requireValid(Instant now, String remedy) {
    if (isExpired(now)) {
      throw new ExtensionException(
          "%s expired at %s. %s"
              .formatted(source, certificate().getNotAfter().toInstant(), remedy));
    }
    if (isPremature(now)) {
      throw new ExtensionException(
          "%s is not valid before %s, but the clock says %s. %s"
              .formatted(source, certificate().getNotBefore().toInstant(), now, remedy));
    }
  }

  private static ExtensionException damaged(Stored secret, String cause) {
    return new ExtensionException(secret + " is damaged: " + cause);
  }
}

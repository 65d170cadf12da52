package dev.trowel.components.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trowel.core.SecretData;
import java.security.cert.X509Certificate;
import org.jspecify.annotations.Nullable;

/**
 * A CA that a {@link SecretsManager} has found or created, with the bundle that its peers must
 * trust. Immutable.
 */
public final class CertificateAuthority {
  /** The key of the certificates in a bundle's Secret. */
  public static final String BUNDLE_KEY = "bundle.crt";

  private final KeyedChain current;
  private final @Nullable KeyedChain old;
  private final Stored bundle;

  CertificateAuthority(KeyedChain current, @Nullable KeyedChain old, Stored bundle) {
    this.current = current;
    this.old = old;
    this.bundle = bundle;
  }

  /**
   * Returns the name of the current CA's Secret. The Secret holds the private key; mount the bundle
   * instead.
   */
  public String secretName() {
    return current.source.name();
  }

  /** Returns the current CA's {@code ca.crt} and {@code ca.key}. */
  public SecretData data() {
    return SecretData.of(current.source.key(), current.source.data());
  }

  /** Returns the current CA's certificate. */
  public X509Certificate certificate() {
    return current.certificate();
  }

  /** Returns the name of the Secret that has the bundle under {@link #BUNDLE_KEY}. */
  public String bundleSecretName() {
    return bundle.name();
  }

  /** Returns what to trust, in PEM: the current CA and, during a rotation, the old one. */
  public String bundle() {
    return new String(bundle.bytes(BUNDLE_KEY), UTF_8);
  }

  KeyedChain signer(CertificateSpec.Signer wanted) {
    return wanted == CertificateSpec.Signer.OLD && old != null ? old : current;
  }

  @Override
  public String toString() {
    return "CA in " + current.source;
  }
}

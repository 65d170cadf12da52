package dev.trowel.components.secrets;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.core.internal.shared.options.Copyable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes a certificate authority for a {@link SecretsManager}. Immutable; each option returns a
 * copy.
 *
 * <p>A changed spec does not replace a CA that exists, since that would break trust. It takes
 * effect at the next rotation.
 */
@CheckReturnValue
public final class CaSpec extends Copyable<CaSpec> {
  final String name;
  String commonName;
  List<String> organization = List.of();
  @Nullable Duration validity;
  boolean persist = true;
  boolean renewsItself;
  boolean outlastsCertificates;

  private CaSpec(String name) {
    this.name = name;
    this.commonName = name;
  }

  /**
   * Returns a CA that is valid for ten years, follows the {@link CaRotation} and survives a
   * migration.
   */
  public static CaSpec named(String name) {
    return new CaSpec(Arguments.name(name, 63 - Labels.BUNDLE_SUFFIX.length()));
  }

  /** Returns the configured name, with which the names of its Secrets begin. */
  public String name() {
    return name;
  }

  /**
   * Sets the common name that a Go extension had configured, if it was not the CA's name. It only
   * affects the Secret's name, and the Secret's name is the common name of the certificate.
   */
  public CaSpec commonName(String configured) {
    return copyWith(copy -> copy.commonName = configured);
  }

  /** Sets the organizations of the subject. */
  public CaSpec organization(List<String> names) {
    return copyWith(copy -> copy.organization = List.copyOf(names));
  }

  /** Sets how long the CA is valid: from 11 days to 100 years. */
  public CaSpec validity(Duration life) {
    return copyWith(copy -> copy.validity = Arguments.validity(name, life));
  }

  /**
   * Sets whether gardenlet carries the Secret to the new seed in a migration. By default it does.
   */
  public CaSpec persist(boolean carried) {
    return copyWith(copy -> copy.persist = carried);
  }

  /**
   * Makes the CA ignore the {@link CaRotation} and renew itself. It is renewed after 80% of its
   * life or 10 days before its end, whichever comes first. The previous CA stays in the bundle for
   * 24 hours, and then until the last certificate that it has signed is cleaned up.
   */
  public CaSpec renewingItself() {
    return copyWith(copy -> copy.renewsItself = true);
  }

  /**
   * Keeps the previous CA in the bundle, while it is valid, until the last certificate that it has
   * signed is cleaned up. A late switch to the new CA then breaks no trust. The predecessor of a CA
   * that {@linkplain #renewingItself renews itself} can also sign for as long as it stays in the
   * bundle; after a rotation has completed, the old CA never signs.
   */
  public CaSpec outlastingItsCertificates() {
    return copyWith(copy -> copy.outlastsCertificates = true);
  }
}

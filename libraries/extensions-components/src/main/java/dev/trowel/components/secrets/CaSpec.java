package dev.trowel.components.secrets;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.core.internal.shared.options.Copyable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a certificate authority should be. Immutable.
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

  /** A CA that is valid for ten years, follows the {@link CaRotation} and survives a migration. */
  public static CaSpec named(String name) {
    return new CaSpec(Arguments.name(name, 63 - Labels.BUNDLE_SUFFIX.length()));
  }

  /** The configured name, with which the names of its Secrets begin. */
  public String name() {
    return name;
  }

  /**
   * The common name that a Go extension had configured, if that was not the CA's name. It only
   * enters the Secret's name, which in turn is the common name of the certificate.
   */
  public CaSpec commonName(String configured) {
    return copyWith(copy -> copy.commonName = configured);
  }

  /** The organizations of the subject. */
  public CaSpec organization(List<String> names) {
    return copyWith(copy -> copy.organization = List.copyOf(names));
  }

  /** How long it is valid: from 11 days to 100 years. */
  public CaSpec validity(Duration life) {
    return copyWith(copy -> copy.validity = Arguments.validity(name, life));
  }

  /** Whether gardenlet carries the Secret to the new seed in a migration. By default it does. */
  public CaSpec persist(boolean carried) {
    return copyWith(copy -> copy.persist = carried);
  }

  /**
   * A CA that ignores the {@link CaRotation}. It is renewed after 80% of its life or 10 days before
   * its end, whichever is first, and its predecessor stays in the bundle for 24 hours, and after
   * that until the last certificate that it has signed is cleaned up.
   */
  public CaSpec renewingItself() {
    return copyWith(copy -> copy.renewsItself = true);
  }

  /**
   * Keeps the previous CA in the bundle, while it is valid, until the last certificate that it has
   * signed is cleaned up. A late switch to the new CA then breaks no trust. The predecessor of a CA
   * that {@linkplain #renewingItself renews itself} can sign for that long too; after a rotation
   * has completed, the old CA never signs.
   */
  public CaSpec outlastingItsCertificates() {
    return copyWith(copy -> copy.outlastsCertificates = true);
  }
}

package dev.trowel.components.secrets;

import com.google.common.base.Strings;
import dev.trowel.core.error.ExtensionException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which Secret serves a spec.
 *
 * @param labels what it is to be labelled with, but for the bounds of its validity
 * @param present the Secret, or null if it has to be created
 * @param renews the Secret that a new one succeeds because of its validity
 */
record Choice(Labels labels, @Nullable KeyedChain present, @Nullable KeyedChain renews) {
  private static final Duration OVERLAP = Duration.ofHours(24);

  /** Chooses the current CA, given the Secrets with its configured name, newest first. */
  static Choice ofCa(
      CaSpec spec, Labels identity, List<Stored> found, CaRotation rotation, Instant now) {
    for (Stored each : found) {
      if (!each.labels().get(Labels.ROTATION).isEmpty() && each.labels().rotation() <= 0) {
        throw new ExtensionException(
            "%s is damaged: the label %s is \"%s\" and not a time in Unix seconds"
                .formatted(each, Labels.ROTATION, each.labels().get(Labels.ROTATION)));
      }
    }
    // A stale view of the Shoot must not bring back a CA that a later rotation has replaced.
    long time = Math.max(newestRotation(found), spec.renewsItself ? 0 : rotation.initiated);
    Labels wanted = identity.forCa(spec, time);
    return named(wanted, found)
        .or(() -> found.stream().filter(each -> each.labels().rotation() == time).findFirst())
        .map(KeyedChain::ofCa)
        .map(ca -> spec.renewsItself ? keepOrRenew(wanted, ca, now) : keep(wanted, ca))
        .orElseGet(() -> new Choice(wanted, null, null));
  }

  /** Whether the CAs before this one have had their time in the bundle. */
  boolean retiresPredecessors(CaSpec spec, CaRotation rotation, Instant now) {
    if (spec.renewsItself) {
      return present != null
          && !now.isBefore(present.certificate().getNotBefore().toInstant().plus(OVERLAP));
    }
    return rotation.retiresOldCas && rotation.initiated >= labels.rotation();
  }

  /**
   * The CAs that are trusted beside this one, newest first.
   *
   * @param retired the answer of {@link #retiresPredecessors}
   * @param stillNeeded whether a CA stays although its time in the bundle is over
   */
  List<KeyedChain> oldCas(
      List<Stored> found, boolean retired, Instant now, Predicate<Stored> stillNeeded) {
    String current = present == null ? labels.secretName() : present.source.name();
    List<Stored> others = found.stream().filter(each -> !each.name().equals(current)).toList();
    return others.stream()
        .filter(each -> (!retired && each.equals(others.get(0))) || stillNeeded.test(each))
        .map(KeyedChain::ofCa)
        .filter(old -> !old.isExpired(now))
        .toList();
  }

  /** Chooses a certificate, given the Secrets with its configured name, newest first. */
  static Choice ofCertificate(
      CertificateSpec spec, Labels identity, List<Stored> found, KeyedChain signer, Instant now) {
    Labels wanted = identity.forCertificate(spec, signer.source.data(), newestRotation(found));
    Optional<Stored> own = named(wanted, found);
    if (own.isPresent()) {
      // Its name is taken, so the successor of a damaged certificate needs a later rotation time.
      long later = Math.max(wanted.rotation() + 1, own.get().created().getEpochSecond());
      return KeyedChain.ofCertificateIfSound(own.get())
          .map(certificate -> keepOrRenew(wanted, certificate, now))
          .orElseGet(() -> new Choice(wanted.rotatedAt(later), null, null));
    }
    return found.stream()
        .filter(each -> each.labels().rotation() == wanted.rotation())
        .filter(each -> each.labels().get(Labels.SIGNER).equals(wanted.get(Labels.SIGNER)))
        .flatMap(each -> KeyedChain.ofCertificateIfSound(each).stream())
        .filter(certificate -> Issuer.fits(certificate, spec, signer))
        .findFirst()
        .map(certificate -> keepOrRenew(wanted, certificate, now))
        .orElseGet(() -> new Choice(wanted, null, null));
  }

  /** An adopted Secret keeps the checksum that its name was made from. */
  static Choice keep(Labels wanted, KeyedChain present) {
    String checksum = present.source.labels().get(Labels.CONFIG);
    return new Choice(wanted.with(Labels.CONFIG, Strings.emptyToNull(checksum)), present, null);
  }

  private static Choice keepOrRenew(Labels wanted, KeyedChain present, Instant now) {
    if (present.isPremature(now)) {
      return new Choice(wanted.rotatedAt(wanted.rotation() + 1), null, present);
    }
    return Renewal.due(wanted.validAs(present.certificate()), now)
        .map(time -> new Choice(wanted.rotatedAt(time), null, present))
        .orElseGet(() -> keep(wanted, present));
  }

  private static Optional<Stored> named(Labels wanted, List<Stored> found) {
    String name = wanted.secretName();
    return found.stream().filter(each -> each.name().equals(name)).findFirst();
  }

  private static long newestRotation(List<Stored> found) {
    return found.isEmpty() ? 0 : found.get(0).labels().rotation();
  }
}

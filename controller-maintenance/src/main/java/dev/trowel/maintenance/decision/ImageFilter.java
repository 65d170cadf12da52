package dev.trowel.maintenance.decision;

import dev.trowel.core.version.Versions;
import java.util.List;
import java.util.Optional;

/** Which versions of an image a worker pool can run. */
record ImageFilter(MachineFit fit, SemanticVersion image, SemanticVersion kubelet) {
  /** The first filter that the version fails, if any. */
  Optional<String> reasonAgainst(Offer offer) {
    Optional<String> mismatch = fit.reasonAgainst(offer);
    if (mismatch.isPresent()) {
      return mismatch;
    }
    if ((offer.cri().isEmpty() ? List.of(Cri.DEFAULT) : offer.cri())
        .stream().noneMatch(runtime -> runtime.covers(fit.pool().cri()))) {
      return Optional.of("lacks the pool's container runtime");
    }
    if (!offer.allowsKubelet(kubelet)) {
      return Optional.of(
          "needs a kubelet " + offer.kubeletVersionConstraint() + ", not " + kubelet);
    }
    return fit.pool().updatesInPlace() && !allowsInPlace(offer)
        ? Optional.of("cannot be reached by an in-place update from " + image)
        : Optional.empty();
  }

  private boolean allowsInPlace(Offer offer) {
    Offer.InPlace inPlace = offer.inPlaceUpdates();
    if (inPlace == null || !inPlace.supported()) {
      return false;
    }
    SemanticVersion oldest = inPlace.minVersionForUpdate();
    return offer.version().text().equals(image.text())
        || (oldest != null && Versions.compare(oldest.text(), "<=", image.text()));
  }
}

package dev.trowel.maintenance.decision;

import com.google.common.collect.Lists;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Where one version goes in one run, and why each other version is not the one. */
final class Choice {
  /** Why a version is looked at. */
  enum Cause {
    NOT_OFFERED,
    EXPIRED,
    AUTOMATIC,
    NONE
  }

  private final SemanticVersion current;
  private final Strategy strategy;
  private final Instant now;
  private final Cause cause;

  /** Whether the step was allowed to go to a candidate. */
  private Predicate<Offer> field = offer -> false;

  private boolean forcedStep;
  private @Nullable Offer target;

  /**
   * Chooses.
   *
   * @param entry the current version's own entry, if it is offered
   * @param offers in ascending order
   * @param usable whether the component can run a version. It is slow, and so asked last.
   * @param skipsLines whether a forced step may pass over a line that has no candidate
   */
  Choice(
      SemanticVersion current,
      Optional<Offer> entry,
      List<Offer> offers,
      Predicate<Offer> usable,
      Strategy strategy,
      boolean skipsLines,
      boolean automatic,
      Instant now) {
    this.current = current;
    this.strategy = strategy;
    this.now = now;
    this.cause =
        entry
            .map(
                own ->
                    is(own, "expired") ? Cause.EXPIRED : automatic ? Cause.AUTOMATIC : Cause.NONE)
            .orElse(Cause.NOT_OFFERED);
    if (cause == Cause.NONE) {
      return;
    }
    List<Offer> above = Offers.above(current, offers);
    Predicate<Offer> candidate =
        offer -> !is(offer, "preview") && !is(offer, "unavailable") && usable.test(offer);
    Predicate<Offer> unexpired = offer -> !is(offer, "expired");
    for (Strategy scope : strategy.scopes()) {
      Predicate<SemanticVersion> inScope = version -> scope.covers(current, version);
      target =
          highest(
              Offers.leading(above, inScope),
              unexpired.and(candidate),
              offer -> !is(offer, "deprecated"));
      if (target != null) {
        field = unexpired.and(offer -> inScope.test(offer.version()));
        return;
      }
    }
    if (isForced()) {
      forcedStep = true;
      List<Offer> line = nextLine(above, candidate, skipsLines);
      target = highest(line, candidate, unexpired);
      field = offer -> !line.isEmpty() && strategy.covers(line.get(0).version(), offer.version());
    }
  }

  Cause cause() {
    return cause;
  }

  boolean isForced() {
    return cause == Cause.NOT_OFFERED || cause == Cause.EXPIRED;
  }

  Optional<SemanticVersion> target() {
    return Optional.ofNullable(target).map(Offer::version);
  }

  /**
   * The rule that kept this version from being chosen. Empty for the chosen and the current one.
   */
  Optional<String> reasonAgainst(Offer offer) {
    if (offer.equals(target) || offer.version().text().equals(current.text())) {
      return Optional.empty();
    }
    if (!offer.version().isAbove(current)) {
      return Optional.of("not above the current version");
    }
    if (is(offer, "preview") || is(offer, "unavailable")) {
      return Optional.of("classified as " + offer.classAt(now));
    }
    if (cause == Cause.NONE) {
      return Optional.of("automatic updates are off, and the current version has not expired");
    }
    return Optional.of(field.test(offer) ? whyOutranked(offer) : whyOutsideTheField(offer));
  }

  private String whyOutranked(Offer offer) {
    return Offer.ORDER.compare(offer, target) < 0
        ? "below the chosen version"
        : offer.classAt(now) + ", and the chosen version is not";
  }

  private String whyOutsideTheField(Offer offer) {
    if (strategy.covers(current, offer.version())) {
      return is(offer, "expired") ? "expired" : "a newer patch of the current minor comes first";
    }
    if (forcedStep) {
      return strategy == Strategy.PATCH
          ? "a forced update goes only to the next minor"
          : "a forced update goes only to the next major";
    }
    String line = strategy == Strategy.PATCH ? "minor" : "major";
    return isForced()
        ? "a newer version of the current " + line + " comes first"
        : "an automatic update stays within the current " + line;
  }

  /** The next minor that has a candidate for the strategy patch, and the next major for minor. */
  private List<Offer> nextLine(List<Offer> above, Predicate<Offer> candidate, boolean skipsLines) {
    List<Offer> beyond = Offers.after(above, version -> strategy.covers(current, version));
    return Offers.leading(
            beyond, version -> strategy.isJustShortOf(Strategy.distance(current, version)))
        .stream()
        .filter(candidate)
        .map(Offer::version)
        .findFirst()
        .filter(first -> skipsLines || first.minor() == current.minor() + 1)
        .map(
            first ->
                Offers.leading(
                    Offers.after(beyond, first::isAbove),
                    version -> strategy.covers(first, version)))
        .orElse(List.of());
  }

  private static @Nullable Offer highest(
      List<Offer> ascending, Predicate<Offer> allowed, Predicate<Offer> preferred) {
    List<Offer> descending = Lists.reverse(ascending);
    return descending.stream()
        .filter(preferred.and(allowed))
        .findFirst()
        .or(() -> descending.stream().filter(allowed).findFirst())
        .orElse(null);
  }

  private boolean is(Offer offer, String classification) {
    return offer.classAt(now).equals(classification);
  }
}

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

  /** The versions that the step was allowed to go to. */
  private List<Offer> field = List.of();

  private boolean forcedStep;
  private @Nullable Offer target;

  /**
   * Chooses.
   *
   * @param entry the current version's own entry, if it is offered
   * @param skipsLines whether a forced step may pass over a line that has no candidate
   */
  Choice(
      SemanticVersion current,
      Optional<Offer> entry,
      List<Offer> offers,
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
    List<Offer> candidates =
        offers.stream()
            .filter(
                offer ->
                    offer.version().isAbove(current)
                        && !is(offer, "preview")
                        && !is(offer, "unavailable"))
            .sorted(Offer.ORDER)
            .toList();
    for (Strategy scope : strategy.scopes()) {
      field =
          candidates.stream()
              .filter(offer -> scope.covers(current, offer.version()) && !is(offer, "expired"))
              .toList();
      if (!field.isEmpty()) {
        target = highestPreferring(offer -> !is(offer, "deprecated"));
        return;
      }
    }
    if (isForced()) {
      forcedStep = true;
      field = nextLine(candidates, skipsLines);
      target = field.isEmpty() ? null : highestPreferring(offer -> !is(offer, "expired"));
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
  Optional<String> objection(Offer offer) {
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
    return Optional.of(field.contains(offer) ? whyOutranked(offer) : whyOutsideTheField(offer));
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

  /** The candidates of the next minor for the strategy patch, and of the next major for minor. */
  private List<Offer> nextLine(List<Offer> ascending, boolean skipsLines) {
    return ascending.stream()
        .map(Offer::version)
        .filter(version -> strategy.isJustShortOf(Strategy.distance(current, version)))
        .findFirst()
        .filter(first -> skipsLines || first.minor() == current.minor() + 1)
        .map(
            first ->
                ascending.stream()
                    .filter(offer -> strategy.covers(first, offer.version()))
                    .toList())
        .orElse(List.of());
  }

  private Offer highestPreferring(Predicate<Offer> preferred) {
    return Lists.reverse(field).stream()
        .filter(preferred)
        .findFirst()
        .orElse(field.get(field.size() - 1));
  }

  private boolean is(Offer offer, String classification) {
    return offer.classAt(now).equals(classification);
  }
}

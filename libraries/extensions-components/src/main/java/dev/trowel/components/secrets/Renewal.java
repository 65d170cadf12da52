package dev.trowel.components.secrets;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** When a certificate is replaced. */
final class Renewal {
  static final Duration MARGIN = Duration.ofDays(10);

  private Renewal() {}

  /**
   * The rotation time of the successor, if one is due. It is the moment at which the renewal fell
   * due and not the present, so that replicas which notice at different times choose one name.
   */
  static Optional<Long> due(Labels labels, Instant now) {
    Optional<Long> from = labels.number(Labels.ISSUED_AT);
    Optional<Long> until = labels.number(Labels.VALID_UNTIL);
    if (from.isEmpty() || until.isEmpty()) {
      return Optional.empty();
    }
    long percent = labels.number(Labels.RENEW_AFTER).orElse(80L);
    long byAge = from.get() + (until.get() - from.get()) * percent / 100;
    long moment = Math.min(byAge, until.get() - MARGIN.toSeconds());
    return now.isAfter(Instant.ofEpochSecond(moment))
        ? Optional.of(Math.max(moment, labels.rotation() + 1))
        : Optional.empty();
  }
}

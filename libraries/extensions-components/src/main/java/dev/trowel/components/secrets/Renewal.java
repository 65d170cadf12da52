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
    long percent = labels.number(Labels.RENEW_AFTER).orElse(80L);
    return labels
        .number(Labels.ISSUED_AT)
        .flatMap(
            from ->
                labels
                    .number(Labels.VALID_UNTIL)
                    .map(
                        until ->
                            Math.min(
                                from + (until - from) * percent / 100, until - MARGIN.toSeconds())))
        .filter(moment -> now.isAfter(Instant.ofEpochSecond(moment)))
        .map(moment -> Math.max(moment, labels.rotation() + 1));
  }
}

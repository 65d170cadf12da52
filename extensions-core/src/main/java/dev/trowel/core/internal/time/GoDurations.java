package dev.trowel.core.internal.time;

import java.math.BigDecimal;
import java.time.Duration;

/** Durations in Go's notation, such as {@code 1m30s}. */
public final class GoDurations {
  private GoDurations() {}

  /** The text that Go prints for the same duration. */
  public static String format(Duration duration) {
    if (duration.isZero()) {
      return "0s";
    }
    if (duration.isNegative()) {
      return "-" + format(duration.negated());
    }
    int nanos = duration.getNano();
    if (duration.getSeconds() == 0) {
      if (nanos < 1_000) {
        return nanos + "ns";
      }
      return nanos < 1_000_000 ? decimal(nanos, 3) + "µs" : decimal(nanos, 6) + "ms";
    }
    String hours = duration.toHours() > 0 ? duration.toHours() + "h" : "";
    String minutes = duration.toMinutes() > 0 ? duration.toMinutesPart() + "m" : "";
    return hours + minutes + decimal(duration.toSecondsPart() * 1_000_000_000L + nanos, 9) + "s";
  }

  private static String decimal(long digits, int scale) {
    return BigDecimal.valueOf(digits, scale).stripTrailingZeros().toPlainString();
  }
}

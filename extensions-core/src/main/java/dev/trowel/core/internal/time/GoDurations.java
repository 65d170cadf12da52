package dev.trowel.core.internal.time;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;

/** Durations in Go's notation, such as {@code 1m30s}. */
public final class GoDurations {
  private static final Pattern PART =
      Pattern.compile("(\\d++\\.?\\d*+|\\.\\d++)(ns|us|µs|ms|s|m|h)");
  private static final Map<String, Long> NANOS =
      Map.of(
          "ns",
          1L,
          "us",
          1_000L,
          "µs",
          1_000L,
          "ms",
          1_000_000L,
          "s",
          1_000_000_000L,
          "m",
          60_000_000_000L,
          "h",
          3_600_000_000_000L);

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

  /**
   * Reads text such as {@code 168h0m0s} or {@code 1.5h}, or raises an {@link
   * IllegalArgumentException}.
   */
  public static Duration parse(String text) {
    checkArgument(
        text.length() <= 64 && text.matches("[-+]?(0|(" + PART.pattern() + ")+)"),
        "\"%s\" is not a duration such as 168h or 1h30m",
        text);
    BigDecimal nanos =
        PART.matcher(text)
            .results()
            .map(
                part ->
                    new BigDecimal(part.group(1))
                        .multiply(BigDecimal.valueOf(requireNonNull(NANOS.get(part.group(2))))))
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    checkArgument(
        nanos.toBigInteger().bitLength() < Long.SIZE, "the duration \"%s\" is too long", text);
    return Duration.ofNanos(text.startsWith("-") ? -nanos.longValue() : nanos.longValue());
  }

  private static String decimal(long digits, int scale) {
    return BigDecimal.valueOf(digits, scale).stripTrailingZeros().toPlainString();
  }
}

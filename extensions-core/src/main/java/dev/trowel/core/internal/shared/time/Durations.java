package dev.trowel.core.internal.shared.time;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Durations in Go's notation, such as {@code 1m30s}. */
public final class Durations {
  private static final Pattern PART =
      Pattern.compile("(\\d++\\.?\\d*+|\\.\\d++)(ns|us|µs|ms|s|m|h)");
  private static final Map<String, Long> NANOS =
      ImmutableMap.<String, Long>builder()
          .put("ns", 1L)
          .put("us", 1_000L)
          .put("µs", 1_000L)
          .put("ms", 1_000_000L)
          .put("s", 1_000_000_000L)
          .put("m", 60_000_000_000L)
          .put("h", 3_600_000_000_000L)
          .buildOrThrow();

  private Durations() {}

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
    BigDecimal nanos = BigDecimal.ZERO;
    for (MatchResult part : PART.matcher(text).results().toList()) {
      BigDecimal unit = BigDecimal.valueOf(requireNonNull(NANOS.get(part.group(2))));
      nanos = nanos.add(new BigDecimal(part.group(1)).multiply(unit));
    }
    checkArgument(
        nanos.toBigInteger().bitLength() < Long.SIZE, "the duration \"%s\" is too long", text);
    return Duration.ofNanos(text.startsWith("-") ? -nanos.longValue() : nanos.longValue());
  }

  /**
   * Returns a duration that a user has configured.
   *
   * @throws IllegalArgumentException starting with {@code what}, unless the duration is positive
   */
  @CanIgnoreReturnValue
  public static Duration requirePositive(String what, Duration duration) {
    checkArgument(
        duration.compareTo(Duration.ZERO) > 0, "%s must be positive, but is %s", what, duration);
    return duration;
  }

  private static String decimal(long digits, int scale) {
    return BigDecimal.valueOf(digits, scale).stripTrailingZeros().toPlainString();
  }
}

package dev.trowel.healthcheck;

import static java.util.Objects.requireNonNull;

import dev.trowel.core.error.ErrorCode;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of one {@link HealthCheck}. The shoot's owner reads its detail in the Shoot's
 * conditions. Immutable.
 */
public final class Health {
  /** In the order in which their details are listed. */
  enum State {
    UNCHECKED,
    UNHEALTHY,
    PROGRESSING,
    HEALTHY
  }

  final State state;
  final String detail;
  final List<ErrorCode> codes;
  final @Nullable Duration threshold;

  Health(State state, String detail, List<ErrorCode> codes, @Nullable Duration threshold) {
    this.state = state;
    this.detail = requireNonNull(detail, "detail");
    this.codes = List.copyOf(codes);
    this.threshold = threshold;
  }

  /** Reports that the check has found nothing wrong. */
  public static Health healthy() {
    return new Health(State.HEALTHY, "", List.of(), null);
  }

  /** Reports a failure, which makes the condition {@code False}. */
  public static Health unhealthy(String detail, ErrorCode... codes) {
    return new Health(State.UNHEALTHY, detail, List.of(codes), null);
  }

  /**
   * Reports something that is not healthy yet, but is expected to be soon.
   *
   * @param threshold for how long the condition may be {@code Progressing} before it turns {@code
   *     False}
   */
  public static Health progressing(String detail, Duration threshold, ErrorCode... codes) {
    return new Health(
        State.PROGRESSING, detail, List.of(codes), requireNonNull(threshold, "threshold"));
  }

  /**
   * Reports something that is not healthy yet, without a threshold. It counts as unhealthy unless
   * another check of the same condition gives a threshold.
   */
  public static Health progressing(String detail, ErrorCode... codes) {
    return new Health(State.PROGRESSING, detail, List.of(codes), null);
  }

  static Health unchecked(String cause) {
    return new Health(State.UNCHECKED, cause, List.of(), null);
  }

  @Override
  public String toString() {
    return (state + " " + detail).strip();
  }
}

package dev.trowel.healthcheck;

import static java.util.Objects.requireNonNull;

import dev.trowel.core.error.ErrorCode;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one check has found. Immutable. The shoot's owner reads the detail. */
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

  /** All is well. */
  public static Health healthy() {
    return new Health(State.HEALTHY, "", List.of(), null);
  }

  /** Something is wrong. */
  public static Health unhealthy(String detail, ErrorCode... codes) {
    return new Health(State.UNHEALTHY, detail, List.of(codes), null);
  }

  /**
   * Something is not right yet, but is expected to be soon.
   *
   * @param threshold for how long the condition may be {@code Progressing} before it turns {@code
   *     False}
   */
  public static Health progressing(String detail, Duration threshold, ErrorCode... codes) {
    return new Health(
        State.PROGRESSING, detail, List.of(codes), requireNonNull(threshold, "threshold"));
  }

  /**
   * Not healthy yet, and with no time to spare: it counts as unhealthy unless another check grants
   * some.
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

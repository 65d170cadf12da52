package dev.trowel.core.internal.time;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;

/** Checks the durations that callers configure. */
public final class Durations {
  private Durations() {}

  /**
   * Raises an {@link IllegalArgumentException} that starts with {@code what}, unless it is
   * positive.
   */
  public static void requirePositive(String what, Duration duration) {
    checkArgument(
        duration.compareTo(Duration.ZERO) > 0, "%s must be positive, but is %s", what, duration);
  }
}

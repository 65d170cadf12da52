package dev.trowel.core.internal.runtime;

import static com.google.common.base.Preconditions.checkArgument;

import dev.trowel.core.internal.time.Durations;
import java.time.Duration;

/** Delays that double with each failure in a row, up to a ceiling. They never run out. */
public record Backoff(Duration initial, Duration ceiling) {
  /** As in controller-runtime. */
  public static final Backoff DEFAULT = new Backoff(Duration.ofMillis(5), Duration.ofSeconds(1000));

  /** Checks the bounds. */
  public Backoff {
    Durations.requirePositive("the first back-off", initial);
    checkArgument(
        ceiling.compareTo(initial) >= 0,
        "the longest back-off %s is below the first, %s",
        ceiling,
        initial);
  }

  /** The delay after this many failures in a row, from one. */
  public Duration after(int failures) {
    Duration delay = initial;
    for (int i = 1; i < failures && delay.compareTo(ceiling) < 0; i++) {
      delay = delay.multipliedBy(2);
    }
    return delay.compareTo(ceiling) < 0 ? delay : ceiling;
  }
}

package dev.trowel.core.internal.runtime;

import java.time.Duration;

/**
 * How quickly a dead watch is noticed.
 *
 * @param period after how long the server is asked to end each watch; whole seconds
 * @param grace how much longer it may be silent
 * @param tolerance for how long watches, or Lease requests, may fail before that is ill health
 */
public record WatchSettings(Duration period, Duration grace, Duration tolerance) {
  /** The timing outside tests. */
  public static final WatchSettings DEFAULT =
      new WatchSettings(Duration.ofMinutes(1), Duration.ofSeconds(5), Duration.ofSeconds(20));
}

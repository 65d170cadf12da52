package dev.trowel.core.internal.ownership;

import dev.trowel.core.ownership.TxtResolver;
import java.time.Duration;

/**
 * How owners are checked. Controllers with equal settings share their watchdogs.
 *
 * @param interval how long a result is reused, and how often running reconciles are checked
 * @param lookupLimit how long one lookup may take
 * @param idleLimit how long a watchdog is kept without a reconcile
 */
public record OwnerCheckSettings(
    TxtResolver resolver, Duration interval, Duration lookupLimit, Duration idleLimit) {
  /** With Gardener's limits. */
  public static OwnerCheckSettings of(TxtResolver resolver, Duration interval) {
    return new OwnerCheckSettings(
        resolver, interval, Duration.ofMinutes(2), Duration.ofMinutes(10));
  }
}

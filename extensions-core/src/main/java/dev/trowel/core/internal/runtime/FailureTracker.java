package dev.trowel.core.internal.runtime;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Since when something that must go on working has failed, if it has, and why. Thread-safe. */
final class FailureTracker {
  private record Outage(long since, String latestCause) {}

  private final Duration tolerance;
  private volatile @Nullable Outage outage;

  FailureTracker(Duration tolerance) {
    this.tolerance = tolerance;
  }

  void succeeded() {
    outage = null;
  }

  synchronized void failed(String cause) {
    Outage before = outage;
    outage = new Outage(before == null ? System.nanoTime() : before.since(), cause);
  }

  /** The latest cause, once the failures have lasted for longer than is tolerated. */
  Optional<String> whyLost() {
    return Optional.ofNullable(outage)
        .filter(now -> System.nanoTime() - now.since() > tolerance.toNanos())
        .map(Outage::latestCause);
  }
}

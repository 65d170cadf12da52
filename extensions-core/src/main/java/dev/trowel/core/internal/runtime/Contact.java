package dev.trowel.core.internal.runtime;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Since when something that must go on working has failed, if it has. Thread-safe. */
final class Contact {
  private final Duration tolerance;
  private volatile @Nullable Long failingSince;

  Contact(Duration tolerance) {
    this.tolerance = tolerance;
  }

  void succeeded() {
    failingSince = null;
  }

  synchronized void failed() {
    failingSince = requireNonNullElse(failingSince, System.nanoTime());
  }

  boolean isLost() {
    Long since = failingSince;
    return since != null && System.nanoTime() - since > tolerance.toNanos();
  }
}

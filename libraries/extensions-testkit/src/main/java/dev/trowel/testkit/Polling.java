package dev.trowel.testkit;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for a condition. */
final class Polling {
  private static final Duration PAUSE = Duration.ofMillis(10);

  private Polling() {}

  /** Returns whether the condition held before the limit. */
  static boolean until(Duration limit, BooleanSupplier condition) {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
        return false;
      }
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    }
    return true;
  }
}

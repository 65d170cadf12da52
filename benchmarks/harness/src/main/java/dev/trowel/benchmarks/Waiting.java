package dev.trowel.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for a benchmark's next step. */
final class Waiting {
  private static final Duration LIMIT = Duration.ofMinutes(10);

  private Waiting() {}

  static void until(String goal, BooleanSupplier condition) {
    long deadline = System.nanoTime() + LIMIT.toNanos();
    while (!condition.getAsBoolean()) {
      checkState(System.nanoTime() - deadline < 0, "gave up waiting until %s", goal);
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
    }
  }
}

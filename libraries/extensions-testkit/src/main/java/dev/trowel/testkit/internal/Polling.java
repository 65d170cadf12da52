package dev.trowel.testkit.internal;

import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * Waits for a condition. The pauses grow with the time waited, because each look usually costs a
 * request, and on a busy machine frequent requests delay the very thing that is awaited.
 */
public final class Polling {
  private static final long SHORTEST_PAUSE = Duration.ofMillis(10).toNanos();
  private static final long LONGEST_PAUSE = Duration.ofMillis(100).toNanos();

  private Polling() {}

  /** Returns whether the condition held before the limit. */
  public static boolean until(Duration limit, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      long waited = System.nanoTime() - start;
      if (waited > limit.toNanos() || Thread.currentThread().isInterrupted()) {
        return false;
      }
      Uninterruptibles.sleepUninterruptibly(
          Duration.ofNanos(Longs.constrainToRange(waited / 5, SHORTEST_PAUSE, LONGEST_PAUSE)));
    }
    return true;
  }
}

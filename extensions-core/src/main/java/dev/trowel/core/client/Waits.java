package dev.trowel.core.client;

import com.google.common.base.Stopwatch;
import com.google.common.primitives.Longs;
import dev.trowel.core.error.ExtensionException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Waits that an interrupt ends, and so the cancellation of a pass. */
public final class Waits {
  private static final long FIRST_PAUSE_MILLIS = 20;
  private static final long LONGEST_PAUSE_MILLIS = 5_000;

  /**
   * One look at what is waited for.
   *
   * @param <E> what the look may throw, which ends the wait
   */
  @FunctionalInterface
  public interface Check<E extends Exception> {
    /** What is still missing, such as {@code the gateway is pending}; empty if nothing is. */
    Optional<String> reasonNotReady() throws InterruptedException, E;
  }

  /** The time between two looks. */
  @FunctionalInterface
  public interface Pause {
    /** Returns after this time, or earlier if another look is worth while. */
    void atMost(Duration length) throws InterruptedException;
  }

  private Waits() {}

  /**
   * Asks at once, and again after pauses that grow to 5 s, until there is no objection.
   *
   * @throws ExtensionException with the last objection, at the limit
   */
  public static <E extends Exception> void until(Duration limit, Check<E> check)
      throws InterruptedException, E {
    until(limit, check, length -> TimeUnit.MILLISECONDS.sleep(length.toMillis()));
  }

  /** Waits as {@link #until(Duration, Check)} does, with pauses that may end early. */
  public static <E extends Exception> void until(Duration limit, Check<E> check, Pause between)
      throws InterruptedException, E {
    Stopwatch waited = Stopwatch.createStarted();
    for (Optional<String> reason = check.reasonNotReady();
        reason.isPresent();
        reason = check.reasonNotReady()) {
      long left = limit.minus(waited.elapsed()).toMillis();
      if (left <= 0) {
        throw new ExtensionException("timed out: " + reason.get());
      }
      // A quarter of the time so far, so the pauses add no more than that to the wait.
      long pause =
          Longs.constrainToRange(
              waited.elapsed().toMillis() / 4, FIRST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS);
      between.atMost(Duration.ofMillis(Math.min(pause, left)));
    }
  }
}

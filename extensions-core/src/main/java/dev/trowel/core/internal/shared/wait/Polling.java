package dev.trowel.core.internal.shared.wait;

import com.google.common.base.Stopwatch;
import com.google.common.primitives.Longs;
import dev.trowel.core.error.WaitTimeoutException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Repeats a check until it gives no more reason to wait. An interrupt ends the wait. */
public final class Polling {
  /** How long a wait lasts before its reason is shown, so that a quick one costs no request. */
  public static final Duration QUIET_TIME = Duration.ofSeconds(5);

  /** Returns the reason to go on waiting, if there is one. */
  public interface Check<E extends Exception> {
    Optional<String> reason() throws InterruptedException, E;
  }

  private Polling() {}

  /** Checks at once, and again after pauses that grow to 5 s. */
  public static <E extends Exception> void until(Duration limit, Check<E> check)
      throws InterruptedException, E {
    until(limit, check, new Semaphore(0));
  }

  /** Also checks again as soon as the alarm gets a permit. */
  public static <E extends Exception> void until(Duration limit, Check<E> check, Semaphore alarm)
      throws InterruptedException, E {
    Stopwatch waited = Stopwatch.createStarted();
    for (Optional<String> reason = check.reason(); reason.isPresent(); reason = check.reason()) {
      long left = limit.minus(waited.elapsed()).toMillis();
      if (left <= 0) {
        throw new WaitTimeoutException(reason.get());
      }
      // A quarter of the time so far, so the pauses add no more than that to the wait.
      long pause = Longs.constrainToRange(waited.elapsed().toMillis() / 4, 20, 5_000);
      boolean unused = alarm.tryAcquire(Math.min(pause, left), TimeUnit.MILLISECONDS);
      alarm.drainPermits(); // Before the check, so that a change during it is not missed.
    }
  }
}

package dev.trowel.core.internal.shared.progress;

import com.google.common.primitives.Ints;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.reconcile.Tasks;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes on the latest report of progress, at most once in five seconds. Thread-safe. */
public final class ProgressThrottle implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ProgressThrottle.class);
  private static final Duration PAUSE = Duration.ofSeconds(5);

  private final Tasks tasks;
  private final BiConsumer<Integer, String> write;
  private Duration nextDelay;

  /** The newest report that has not been written, and the timer that runs while none may be. */
  private @Nullable Runnable heldBack;

  private @Nullable Future<?> pause;
  private boolean closed;

  /**
   * Starts no timer yet.
   *
   * @param firstDelay how long the first report is held back, so that short work writes none
   * @param write stores a report. What it throws is logged.
   */
  public ProgressThrottle(Tasks tasks, Duration firstDelay, BiConsumer<Integer, String> write) {
    this.tasks = tasks;
    this.nextDelay = firstDelay;
    this.write = write;
  }

  /** Takes a report. The percentage is held to the range from 0 to 100. */
  public synchronized void report(int percent, String description) {
    heldBack = () -> write.accept(Ints.constrainToRange(percent, 0, 100), description);
    if (pause == null && nextDelay.isZero()) {
      flush();
    } else if (pause == null) {
      pause = tasks.after(nextDelay, this::flush);
      nextDelay = Duration.ZERO;
    }
  }

  /** Waits for a write that is under way. None follows. */
  @Override
  public synchronized void close() {
    closed = true;
    if (pause != null) {
      pause.cancel(false);
    }
  }

  private synchronized void flush() {
    Runnable latest = heldBack;
    heldBack = null;
    pause = null;
    if (latest != null && !closed) {
      pause = tasks.after(PAUSE, this::flush);
      try {
        latest.run();
      } catch (RuntimeException e) {
        LOG.warn("The progress could not be written: {}", Failure.messageOf(e));
      }
    }
  }
}

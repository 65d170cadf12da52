package dev.trowel.core.internal.runtime;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.internal.failure.Loggable;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a pass to stop. Cooperative: the pass's key stays busy until it returns. Thread-safe. */
public final class Cancellation {
  private static final Logger LOG = LoggerFactory.getLogger(Cancellation.class);

  /** Why a pass is cancelled. A later constant overrides an earlier one. */
  public enum Reason {
    /** The pass may no longer do its work, but should report that. */
    ABORTED,
    /** The same, because it ran too long. */
    TIME_LIMIT,
    /** The controller is stopping. The next one resumes the work, so there is nothing to report. */
    SHUTDOWN,
    /** Another replica may be at work already, so nothing more may be written. */
    LEASE_LOST
  }

  private final Tasks callbacks;
  private final CompletableFuture<String> cancelled = new CompletableFuture<>();
  private volatile @Nullable Reason reason;
  private @Nullable Thread waiting;

  Cancellation(Tasks callbacks) {
    this.callbacks = callbacks;
  }

  /**
   * Cancels, and interrupts the pass if it is inside {@link #interruptibly}. The first message
   * stays.
   */
  public synchronized void cancel(Reason why, String message) {
    if (!isAtLeast(why)) {
      reason = why;
    }
    if (cancelled.complete(message) && waiting != null) {
      waiting.interrupt();
    }
  }

  /** Whether the pass was cancelled, for any reason. */
  public boolean isCancelled() {
    return cancelled.isDone();
  }

  /** Whether the pass was cancelled for this reason or an overriding one. */
  public boolean isAtLeast(Reason least) {
    Reason why = reason;
    return why != null && why.compareTo(least) >= 0;
  }

  /** Raises a {@link CancellationException} with the message, if the pass was cancelled. */
  public void check() {
    if (isCancelled()) {
      throw new CancellationException(cancelled.join());
    }
  }

  /** Runs an action on another thread once the pass is cancelled. */
  public void onCancel(Runnable action) {
    CompletableFuture<Void> unused =
        cancelled.thenRunAsync(
            () -> {
              try {
                action.run();
              } catch (Throwable e) {
                LOG.warn("A cancellation callback failed", Loggable.of(e));
              }
            },
            callbacks);
  }

  /** Runs an action if the pass is cancelled, a while after that. */
  public void afterCancel(Duration delay, Consumer<String> action) {
    onCancel(() -> callbacks.after(delay, () -> action.accept(cancelled.join())));
  }

  /**
   * Runs work that may block. The thread is interrupted on cancellation, and never afterwards.
   *
   * @throws CancellationException if the pass was cancelled before the work ended, whatever the
   *     work made of that. Its cause is what the work threw, unless that only says "interrupted".
   */
  @CanIgnoreReturnValue
  public <T> T interruptibly(Callable<T> work) throws Exception {
    synchronized (this) {
      check();
      waiting = Thread.currentThread();
    }
    T result;
    try {
      result = work.call();
    } catch (Exception e) {
      if (!isCancelled()) {
        throw e;
      }
      CancellationException stopped = new CancellationException(cancelled.join());
      if (!(e instanceof InterruptedException)) {
        stopped.initCause(e);
      }
      throw stopped;
    } finally {
      synchronized (this) {
        waiting = null;
        Thread.interrupted();
      }
    }
    check();
    return result;
  }
}

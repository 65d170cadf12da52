package dev.trowel.core.reconcile;

import static java.util.Objects.requireNonNullElse;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.MDC;

/**
 * Runs background work and timers. Threads are made on demand, and a task may block. Thread-safe.
 */
public final class Tasks implements Executor, AutoCloseable {
  private final ThreadPoolExecutor pool;
  private final ScheduledThreadPoolExecutor timer;

  /** Starts no thread yet. */
  public Tasks() {
    // What is handed in after closing is dropped.
    pool =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            30,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            threads("task"),
            new ThreadPoolExecutor.DiscardPolicy());
    timer =
        new ScheduledThreadPoolExecutor(
            1, threads("timer"), new ThreadPoolExecutor.DiscardPolicy());
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Makes daemon threads that are named for a role. */
  public static ThreadFactory threads(String role) {
    return new ThreadFactoryBuilder()
        .setNameFormat("trowel-" + role + "-%d")
        .setDaemon(true)
        .build();
  }

  @Override
  public void execute(Runnable task) {
    pool.execute(withLogContext(task));
  }

  /** Starts work whose result someone waits for. */
  public <T> Future<T> submit(Callable<T> work) {
    FutureTask<T> result = new FutureTask<>(work);
    execute(result);
    return result;
  }

  /** Runs a task after a delay, unless the result is cancelled first. */
  @CanIgnoreReturnValue
  public Future<?> after(Duration delay, Runnable task) {
    return timer.schedule(
        () -> pool.execute(task), TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
  }

  /** Runs a task once in each period, first after one period, until the result is cancelled. */
  public Future<?> every(Duration period, Runnable task) {
    long nanos = TimeUnit.NANOSECONDS.convert(period);
    return timer.scheduleAtFixedRate(() -> pool.execute(task), nanos, nanos, TimeUnit.NANOSECONDS);
  }

  private static Runnable withLogContext(Runnable task) {
    Map<String, String> context = requireNonNullElse(MDC.getCopyOfContextMap(), Map.of());
    return () -> {
      MDC.setContextMap(context);
      try {
        task.run();
      } finally {
        MDC.clear();
      }
    };
  }

  /** Interrupts the running tasks, and drops all others. */
  @Override
  public void close() {
    timer.shutdownNow();
    pool.shutdownNow();
  }

  /**
   * Waits for the tasks that {@link #close} has interrupted, and returns whether all have ended.
   */
  public boolean awaitClosed(Duration patience) {
    return Uninterruptibles.awaitTerminationUninterruptibly(pool, patience);
  }
}

package dev.trowel.core.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.trowel.core.reconcile.Tasks;
import dev.trowel.core.resource.ObjectKey;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keys that wait for a reconcile. A key waits once, runs on one worker at a time, and runs again if
 * it was added meanwhile. It has at most one pending delay, which a reconcile that starts earlier
 * drops.
 */
final class DelayingQueue {
  private final Tasks tasks;
  private final Supplier<LoopMetrics> metrics;
  private final Deque<ObjectKey> ready = new ArrayDeque<>();
  private final Map<ObjectKey, Long> waitingSince = new HashMap<>();
  private final Map<ObjectKey, Long> runningSince = new HashMap<>();
  private final Map<ObjectKey, Future<?>> delayed = new HashMap<>();
  private boolean closed;

  DelayingQueue(Tasks tasks, Supplier<LoopMetrics> metrics) {
    this.tasks = tasks;
    this.metrics = metrics;
  }

  synchronized void add(ObjectKey key) {
    if (closed || waitingSince.putIfAbsent(key, System.nanoTime()) != null) {
      return;
    }
    metrics.get().added();
    if (!runningSince.containsKey(key)) {
      offer(key);
    }
  }

  synchronized void addAfter(ObjectKey key, Duration delay) {
    dropDelay(key);
    delayed.put(key, tasks.after(delay, () -> add(key)));
    metrics.get().delayed();
  }

  /** Waits for a key. Returns null once the queue is closed. */
  synchronized @Nullable ObjectKey take() throws InterruptedException {
    while (ready.isEmpty() && !closed) {
      wait();
    }
    if (closed) {
      return null;
    }
    ObjectKey key = ready.remove();
    long now = System.nanoTime();
    metrics.get().taken(Duration.ofNanos(now - requireNonNull(waitingSince.remove(key))));
    runningSince.put(key, now);
    dropDelay(key);
    return key;
  }

  synchronized void done(ObjectKey key) {
    runningSince.remove(key);
    if (waitingSince.containsKey(key)) {
      offer(key);
    }
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }

  synchronized int depth() {
    return waitingSince.size();
  }

  synchronized List<Duration> runningFor() {
    long now = System.nanoTime();
    return runningSince.values().stream().map(since -> Duration.ofNanos(now - since)).toList();
  }

  private void offer(ObjectKey key) {
    ready.add(key);
    notify();
  }

  private void dropDelay(ObjectKey key) {
    Future<?> pending = delayed.remove(key);
    if (pending != null) {
      pending.cancel(false);
    }
  }
}

package dev.trowel.core.internal.runtime;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trowel.core.reconcile.Tasks;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * The threads and the worker slots of one work queue. Each running reconcile holds a slot. A
 * reconcile that waits keeps its thread but releases its slot, and a further thread is started to
 * use the slot. Thread-safe.
 */
final class Workers {
  /** First come, first served, so that new reconciles do not starve the ones whose wait is over. */
  private static final class Slots extends Semaphore {
    Slots(int count) {
      super(count, true);
    }

    void overdraw() {
      reducePermits(1);
    }
  }

  private final int limit;
  private final Slots slots;
  private final ThreadFactory factory;
  private final BooleanSupplier serveNext;
  private final Set<Thread> threads = new HashSet<>();
  private int waiting;

  /**
   * Starts no thread yet.
   *
   * @param serveNext waits for a key and serves it; false once there will be no more
   */
  Workers(String name, int limit, BooleanSupplier serveNext) {
    this.limit = limit;
    this.slots = new Slots(limit);
    this.factory = Tasks.threads(name);
    this.serveNext = serveNext;
  }

  /** Starts the threads that are missing. */
  synchronized void start() {
    while (threads.size() < limit + waiting) {
      Thread thread = factory.newThread(this::work);
      thread.start();
      threads.add(thread);
    }
  }

  /** Waits until fewer reconciles than the limit are at work. */
  Slot awaitSlot() {
    slots.acquireUninterruptibly();
    return new Slot();
  }

  /** How many reconciles are at work. A reconcile that waits does not count. */
  int busy() {
    return limit - slots.availablePermits();
  }

  synchronized boolean areAllAlive() {
    return threads.stream().allMatch(Thread::isAlive);
  }

  /** Returns whether all threads ended in time. */
  boolean awaitEnded(long deadlineNanos) {
    for (Thread thread : snapshot()) {
      Uninterruptibles.joinUninterruptibly(
          thread, deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
    return snapshot().stream().noneMatch(Thread::isAlive);
  }

  private synchronized List<Thread> snapshot() {
    return List.copyOf(threads);
  }

  private void work() {
    boolean needed = true;
    while (needed) {
      needed = serveNext.getAsBoolean() && !retireIfSpare();
    }
  }

  private synchronized boolean retireIfSpare() {
    return threads.size() > limit + waiting && threads.remove(Thread.currentThread());
  }

  private synchronized void countWaiting(int change) {
    waiting += change;
  }

  /**
   * The worker slot of one reconcile. The steps of a flow share the slot, and it is released while
   * any of them waits.
   */
  final class Slot implements AutoCloseable {
    private int waits;
    private boolean held = true;
    private boolean closed;

    synchronized void release() {
      if (waits++ == 0 && held) {
        held = false;
        slots.release();
        countWaiting(1);
        start();
      }
    }

    /** Ends a wait. A reconcile that is cancelled or interrupted goes on at once, to clear up. */
    void reacquire(boolean cancelled) {
      synchronized (this) {
        if (--waits > 0 || closed) {
          return;
        }
      }
      acquire(cancelled);
      synchronized (this) {
        if (held || closed || waits > 0) {
          slots.release();
        } else {
          held = true;
          countWaiting(-1);
        }
      }
    }

    @Override
    public synchronized void close() {
      if (held) {
        slots.release();
      } else {
        countWaiting(-1);
      }
      held = false;
      closed = true;
    }

    private void acquire(boolean atOnce) {
      try {
        if (!atOnce) {
          slots.acquire();
          return;
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      slots.overdraw();
    }
  }
}

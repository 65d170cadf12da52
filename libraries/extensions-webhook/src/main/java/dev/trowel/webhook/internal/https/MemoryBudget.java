package dev.trowel.webhook.internal.https;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;

/**
 * A number of bytes that requests share. Unlike with a semaphore, a large request that waits holds
 * up no smaller one that fits. Thread-safe.
 */
public final class MemoryBudget {
  private final long size;
  private long taken;

  /** A budget of this many bytes. */
  public MemoryBudget(long size) {
    this.size = size;
  }

  /** The bytes that there are in all. */
  public long size() {
    return size;
  }

  /** Takes bytes as soon as they are free, and returns whether that was within the limit. */
  public synchronized boolean take(long bytes, Duration limit) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (taken + bytes > size) {
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        return false;
      }
      NANOSECONDS.timedWait(this, left);
    }
    taken += bytes;
    return true;
  }

  /** Gives back bytes that were taken. */
  public synchronized void release(long bytes) {
    taken -= bytes;
    notifyAll();
  }
}

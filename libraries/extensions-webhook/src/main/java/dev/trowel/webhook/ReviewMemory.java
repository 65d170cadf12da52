package dev.trowel.webhook;

import dev.trowel.webhook.internal.https.MemoryBudget;
import java.time.Duration;

/**
 * One webhook's access to the part of the heap that reviews may take. The budgets are static, since
 * all servers of a process share its heap, and leave half of that to the controllers.
 */
final class ReviewMemory {
  private static final long HEAP = Runtime.getRuntime().maxMemory();

  /** For bodies as they were received. */
  static final MemoryBudget BODIES = new MemoryBudget(Math.max(HEAP / 16, Endpoints.LARGEST_BODY));

  /** For the trees, objects and patches that are made of them. */
  private static final MemoryBudget DECODED = new MemoryBudget(HEAP / 5 * 2);

  // Upper bounds for an Ensurer of a Deployment, which makes the most copies.
  private static final int PER_BYTE = 12;
  private static final int PER_VALUE = 400;
  private static final int PER_CONTAINER = 1200;

  /** Leaves room for the other webhooks while this one's calls hang. */
  private final MemoryBudget share = new MemoryBudget(DECODED.size() / 2);

  /** The most that one review may take. */
  static long largest() {
    return DECODED.size();
  }

  /**
   * Estimates the memory that answering a review takes, without decoding it. The number of values
   * counts for more than the size: each {@code "a",} of four bytes becomes several objects.
   */
  static long neededFor(byte[] json) {
    long needed = (long) PER_BYTE * json.length;
    boolean inText = false;
    boolean escaped = false;
    for (byte each : json) {
      if (inText) {
        inText = escaped || each != '"';
        escaped = !escaped && each == '\\';
      } else if (each == '"') {
        inText = true;
      } else if (each == ',' || each == ':') {
        needed += PER_VALUE;
      } else if (each == '{' || each == '[') {
        needed += PER_CONTAINER;
      }
    }
    return needed;
  }

  /** Waits for memory, and returns whether it has been taken within the limit. */
  boolean take(long bytes, Duration limit) throws InterruptedException {
    if (!share.take(ofShare(bytes), limit)) {
      return false;
    }
    boolean taken = false;
    try {
      taken = DECODED.take(bytes, limit);
      return taken;
    } finally {
      if (!taken) {
        share.release(ofShare(bytes));
      }
    }
  }

  void release(long bytes) {
    DECODED.release(bytes);
    share.release(ofShare(bytes));
  }

  /** A review that is larger than the share runs alone. */
  private long ofShare(long bytes) {
    return Math.min(bytes, share.size());
  }
}

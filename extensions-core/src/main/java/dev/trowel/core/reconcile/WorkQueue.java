package dev.trowel.core.reconcile;

import dev.trowel.core.resource.ObjectKey;
import java.time.Duration;

/**
 * Keys that wait for a pass. A key waits once, runs on one worker at a time, and runs again if it
 * was added meanwhile. Thread-safe. Trowel implements this interface.
 */
public interface WorkQueue {
  /** Carries out the passes of a queue. */
  @FunctionalInterface
  interface Handler {
    /** Runs one pass. An exception counts as {@link Outcome#failed}. */
    Outcome handle(Pass pass) throws Exception;
  }

  /** Asks for a pass as soon as a worker is free, overriding any pending delay. */
  void add(ObjectKey key);

  /**
   * Asks for a pass as {@link #add} does, for work that is new. Earlier failures of the key no
   * longer lengthen its backoff, and a wait of its running pass looks again at once.
   */
  void addAnew(ObjectKey key);

  /** Asks for a pass after a delay, in place of any pending delay. */
  void addAfter(ObjectKey key, Duration delay);
}

package dev.trowel.core.reconcile;

import dev.trowel.core.resource.ObjectKey;
import java.time.Duration;

/**
 * Holds the keys of the objects that wait for a reconcile. A key is queued at most once, and is
 * never reconciled by two workers at a time. A key that is added during its reconcile is reconciled
 * again. Thread-safe. Trowel implements this interface.
 */
public interface WorkQueue {
  /** Reconciles the keys of a work queue. */
  @FunctionalInterface
  interface Handler {
    /** Reconciles one key. An exception counts as {@link Outcome#failed}. */
    Outcome handle(Pass pass) throws Exception;
  }

  /** Asks for a reconcile as soon as a worker slot is free, overriding any pending delay. */
  void add(ObjectKey key);

  /**
   * Asks for a reconcile as {@link #add} does, for work that is new. Earlier failures of the key no
   * longer lengthen its back-off. If its running reconcile is waiting, the wait checks again at
   * once.
   */
  void addAnew(ObjectKey key);

  /** Asks for a reconcile after a delay, in place of any pending delay. */
  void addAfter(ObjectKey key, Duration delay);
}

package dev.trowel.core.internal.runtime;

import dev.trowel.core.resource.ObjectKey;

/** Runs one pass for one object. An exception counts as {@link Outcome.Failed}. */
@FunctionalInterface
public interface Reconciler {
  /** Never called for the same key by two threads at once. */
  Outcome reconcile(ObjectKey key, Cancellation cancellation) throws Exception;
}

package dev.trowel.core.internal.runtime;

import dev.trowel.core.reconcile.Outcome;
import java.time.Duration;

/** Hears what one control loop does. Implementations are thread-safe and quick. */
public interface LoopMetrics {
  /** Hears nothing. */
  LoopMetrics NONE = new LoopMetrics() {};

  /** A key that was not waiting now is. */
  default void added() {}

  /** A key was given a delay. */
  default void delayed() {}

  /** A worker took a key that had waited this long. */
  default void taken(Duration waited) {}

  /** A reconcile ended. */
  default void finished(Outcome outcome, Duration took, boolean timedOut) {}
}

package dev.trowel.core.internal.runtime;

import dev.trowel.core.internal.shared.metrics.Meters;
import dev.trowel.core.reconcile.Setup;
import java.time.Duration;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Where the figures of a replica go. Implementations are thread-safe. */
public interface RuntimeMetrics extends Meters, AutoCloseable {
  /** For a host without metrics. */
  RuntimeMetrics NONE =
      new RuntimeMetrics() {
        @Override
        public void count(String name, Map<String, String> labels, double amount) {}

        @Override
        public void observe(String name, Map<String, String> labels, Duration took) {}
      };

  /** Returns what records the work of a loop. It replaces an earlier loop of the same name. */
  default LoopMetrics of(Loop loop) {
    return LoopMetrics.NONE;
  }

  /** Shows whether this replica holds a Lease. */
  default void leadership(String lease, BooleanSupplier leads) {}

  /** Replaces the gauges that controllers export with those that the reporter sets. */
  default void update(Consumer<Setup.Gauges> reporter) {}

  /** Removes the gauges. */
  @Override
  default void close() {}
}

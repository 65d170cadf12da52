package dev.trowel.core.internal.shared.metrics;

import java.time.Duration;
import java.util.Map;

/**
 * The process's counters and histograms. A series appears when it is first used, and all series of
 * a name have the same label keys. Thread-safe.
 */
public interface Meters {

  /** Adds to a counter, whose name ends in {@code _total}. Adding zero makes it appear. */
  void count(String name, Map<String, String> labels, double amount);

  /** Adds a duration to a histogram, whose name ends in {@code _seconds}. */
  void observe(String name, Map<String, String> labels, Duration took);
}

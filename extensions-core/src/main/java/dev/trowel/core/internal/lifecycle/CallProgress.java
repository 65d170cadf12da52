package dev.trowel.core.internal.lifecycle;

import dev.trowel.core.internal.shared.text.Excerpts;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * What {@code lastOperation} says while a call runs: the call's own progress, followed by the
 * reasons of its lasting waits. The steps of a flow may wait side by side. Thread-safe.
 */
final class CallProgress {
  private static final int LONGEST_REASONS = 4_000;

  private final BiConsumer<Integer, String> report;
  private final Map<Object, String> reasons = new LinkedHashMap<>();
  private int percent = 1;
  private String description;

  CallProgress(String description, BiConsumer<Integer, String> report) {
    this.description = description;
    this.report = report;
  }

  synchronized void reached(int newPercent, String newDescription) {
    percent = newPercent;
    description = newDescription;
    show();
  }

  synchronized void waiting(Object wait, String reason) {
    if (!reason.equals(reasons.put(wait, reason))) {
      show();
    }
  }

  /** Reports nothing for a wait whose reason was never shown. */
  synchronized void ended(Object wait) {
    if (reasons.remove(wait) != null) {
      show();
    }
  }

  private void show() {
    String all = Excerpts.of(String.join("; ", reasons.values()), LONGEST_REASONS);
    report.accept(percent, reasons.isEmpty() ? description : description + "; waiting: " + all);
  }
}

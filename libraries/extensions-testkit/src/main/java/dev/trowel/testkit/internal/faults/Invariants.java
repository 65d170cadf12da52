package dev.trowel.testkit.internal.faults;

import dev.trowel.core.internal.shared.error.Failure;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;

/** Conditions that must always hold, and the violations so far. Thread-safe. */
public final class Invariants {
  private final Map<String, Callable<Boolean>> all = new ConcurrentHashMap<>();
  private final Set<String> violations = ConcurrentHashMap.newKeySet();

  public void add(String invariant, Callable<Boolean> holds) {
    all.put(invariant, holds);
  }

  public void remove(String invariant) {
    all.remove(invariant);
  }

  public void violated(String what) {
    violations.add(what);
  }

  public void check(String when) {
    all.forEach(
        (invariant, holds) -> {
          try {
            if (!holds.call() && all.remove(invariant) != null) {
              violated(invariant + ", " + when);
            }
          } catch (AssertionError e) {
            all.remove(invariant);
            violated(invariant + ", " + when + ": " + e.getMessage());
          } catch (Exception e) {
            violated(invariant + " could not be checked: " + Failure.messageOf(e));
          }
        });
  }

  /** Raises the violations that have not been raised yet. */
  public void require() {
    Set<String> found = new TreeSet<>(violations);
    violations.removeAll(found);
    if (!found.isEmpty()) {
      throw new AssertionError("violated: " + String.join("; ", found));
    }
  }
}

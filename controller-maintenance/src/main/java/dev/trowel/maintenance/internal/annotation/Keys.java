package dev.trowel.maintenance.internal.annotation;

import com.google.common.base.Splitter;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.Shoot;
import java.util.List;
import java.util.Optional;

/** The annotations of a Shoot that maintenance reads and writes. */
public final class Keys {
  /** The item of the operation annotation that asks for a run now. */
  public static final String MAINTAIN = "maintain";

  /** What the gardenlet does on its next reconcile, separated by commas. */
  public static final String TASKS = "shoot.gardener.cloud/tasks";

  /** Operations that wait for the next run. */
  public static final String DEFERRED_OPERATION = "maintenance.gardener.cloud/operation";

  /** Says that a failed Shoot's spec has changed since. */
  public static final String NEEDS_RETRY = "maintenance.shoot.gardener.cloud/needs-retry-operation";

  /** Asks Gardener to leave the Shoot alone. */
  public static final String IGNORE = "shoot.gardener.cloud/ignore";

  /**
   * Ours: the time of the last run that had something to report. It is written together with the
   * spec, so it tells whether a run that stopped at {@code Processing} was applied.
   */
  public static final String APPLIED = "trowel.dev/maintenance-applied";

  private Keys() {}

  /** The items of an annotation that holds a list of operations. */
  public static List<String> operations(Shoot shoot, String annotation) {
    return Splitter.on(';')
        .trimResults()
        .omitEmptyStrings()
        .splitToList(shoot.annotations().getOrDefault(annotation, ""));
  }

  /** Whether the Shoot asks for a run now. */
  public static boolean asksForRun(Shoot shoot) {
    return operations(shoot, Annotations.OPERATION).contains(MAINTAIN);
  }

  /** The operation annotation without {@code maintain}; empty if nothing else is in it. */
  public static Optional<String> withoutRequest(Shoot shoot) {
    return operations(shoot, Annotations.OPERATION).stream()
        .filter(item -> !item.equals(MAINTAIN))
        .reduce((items, item) -> items + ";" + item);
  }
}

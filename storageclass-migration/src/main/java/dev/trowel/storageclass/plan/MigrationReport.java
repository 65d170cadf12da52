package dev.trowel.storageclass.plan;

import java.util.List;

/**
 * The result for one cluster.
 *
 * @param status how the run as a whole ended
 * @param reason why it did not run to its end; empty if it did
 * @param classes in the order of the input, after those of recovered journals
 * @param openJournals in a plan, the classes whose replacement was interrupted
 * @param warnings what went wrong without harm
 */
public record MigrationReport(
    Status status,
    String reason,
    List<ClassResult> classes,
    List<String> openJournals,
    List<String> warnings) {
  /** How a run ended. */
  public enum Status {
    /** Every class was looked at. Single ones may have failed. */
    DONE,
    /** The cluster needs no run, and was not contacted. */
    SKIPPED,
    /** The cluster cannot be reached for now. No class is missing because of this run. */
    TRY_LATER,
    /** The cluster refused us, or its kubeconfig cannot be used. */
    ERROR
  }

  /** Copies the lists. */
  public MigrationReport {
    classes = List.copyOf(classes);
    openJournals = List.copyOf(openJournals);
    warnings = List.copyOf(warnings);
  }

  /** A run that looked at no class. */
  public static MigrationReport notRun(Status status, String reason) {
    return new MigrationReport(status, reason, List.of(), List.of(), List.of());
  }

  /** Whether the run or any class has failed. "Try later" is no failure. */
  public boolean failed() {
    return status == Status.ERROR
        || classes.stream().anyMatch(result -> result.outcome().isFailure());
  }

  /** Whether any class has this outcome. */
  public boolean has(ClassOutcome outcome) {
    return classes.stream().anyMatch(result -> result.outcome() == outcome);
  }
}

package dev.trowel.storageclass.plan;

/** What became of one class; in a plan, what would. */
public enum ClassOutcome {
  /** All four immutable fields match. */
  UNCHANGED(false),
  /** Only immutable fields that do not drive a replacement differ. Nothing was written. */
  DRIFT(false),
  /** Its provisioner is on the skip list, or its manager would change it back. */
  SKIPPED(false),
  /** It was missing. */
  CREATED(false),
  /** It was deleted and created anew. */
  REPLACED(false),
  /** It could not be changed safely, or the server refused. It is as it was. */
  BLOCKED(true),
  /** Someone else's version of it won. */
  CONFLICT(true),
  /** The new class was refused, and the old one is back. */
  ROLLED_BACK(true),
  /** It is, or may be, absent. Its journal is kept, and the next run finishes the job. */
  INCOMPLETE(true);

  private final boolean failure;

  ClassOutcome(boolean failure) {
    this.failure = failure;
  }

  /** Whether someone should look at it. */
  public boolean isFailure() {
    return failure;
  }
}

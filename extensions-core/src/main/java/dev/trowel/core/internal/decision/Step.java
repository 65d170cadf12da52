package dev.trowel.core.internal.decision;

/** One thing that a reconcile does. */
public enum Step {
  /** Writes the state {@code Processing}. From here on a restart resumes the work. */
  MARK_PROCESSING,
  /** Takes the place of the first write in a repeat: it checks that the cache was not behind. */
  REREAD,
  /** In one patch, adds our finalizer and removes the annotation {@code reconcile}. */
  CLAIM,
  /** Removes the annotation {@code reconcile}. */
  DROP_RECONCILE,
  /** Runs the kind's own preparation and, before a reconcile or a restore, the validator. */
  PREPARE,
  /** Calls the actuator. */
  ACT,
  /** Writes the state {@code Succeeded}, with the results. */
  MARK_SUCCEEDED,
  /** Lets go of what the kind holds for the object, and removes the finalizer. */
  RELEASE,
  /** Removes the annotation {@code migrate} or {@code restore} that this reconcile has served. */
  REMOVE_ANNOTATION
}

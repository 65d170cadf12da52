package dev.trowel.core.internal.decision;

import static dev.trowel.core.internal.decision.Step.ACT;
import static dev.trowel.core.internal.decision.Step.CLAIM;
import static dev.trowel.core.internal.decision.Step.DROP_RECONCILE;
import static dev.trowel.core.internal.decision.Step.MARK_PROCESSING;
import static dev.trowel.core.internal.decision.Step.MARK_SUCCEEDED;
import static dev.trowel.core.internal.decision.Step.PREPARE;
import static dev.trowel.core.internal.decision.Step.RELEASE;
import static dev.trowel.core.internal.decision.Step.REMOVE_ANNOTATION;

import java.util.List;
import java.util.Set;

/** The actuator's five methods. */
public enum Verb {
  RECONCILE,
  RESTORE,
  MIGRATE,
  DELETE,
  FORCE_DELETE;

  /** Whether it makes or keeps cloud resources, as opposed to letting go of them. */
  public boolean builds() {
    return this == RECONCILE || this == RESTORE;
  }

  /**
   * The order of writes around the call. After any of them the object still shows an annotation, an
   * unfinished status or a deletion, until all is done; so a crash loses nothing.
   */
  List<Step> steps(Set<Trait> traits) {
    return switch (this) {
      case RECONCILE -> List.of(MARK_PROCESSING, CLAIM, PREPARE, ACT, MARK_SUCCEEDED);
      case RESTORE ->
          traits.contains(Trait.RESTORE_SUCCEEDS_LAST)
              ? List.of(MARK_PROCESSING, CLAIM, PREPARE, ACT, REMOVE_ANNOTATION, MARK_SUCCEEDED)
              : List.of(MARK_PROCESSING, CLAIM, PREPARE, ACT, MARK_SUCCEEDED, REMOVE_ANNOTATION);
      case MIGRATE ->
          List.of(MARK_PROCESSING, DROP_RECONCILE, ACT, MARK_SUCCEEDED, RELEASE, REMOVE_ANNOTATION);
      case DELETE, FORCE_DELETE ->
          List.of(MARK_PROCESSING, DROP_RECONCILE, PREPARE, ACT, MARK_SUCCEEDED, RELEASE);
    };
  }
}

package dev.trowel.core.internal.decision;

import static dev.trowel.core.internal.decision.Step.ACT;
import static dev.trowel.core.internal.decision.Step.CLAIM;
import static dev.trowel.core.internal.decision.Step.DROP_RECONCILE;
import static dev.trowel.core.internal.decision.Step.MARK_PROCESSING;
import static dev.trowel.core.internal.decision.Step.MARK_SUCCEEDED;
import static dev.trowel.core.internal.decision.Step.REMOVE_ANNOTATION;
import static dev.trowel.core.internal.decision.Step.REMOVE_FINALIZER;
import static dev.trowel.core.internal.decision.Step.VALIDATE;

import java.util.List;

/** The actuator's five methods. */
public enum Verb {
  RECONCILE,
  RESTORE,
  MIGRATE,
  DELETE,
  FORCE_DELETE;

  /**
   * The order of writes around the call. After any of them the object still shows an annotation, an
   * unfinished status or a deletion, until all is done; so a crash loses nothing.
   */
  public List<Step> steps() {
    return switch (this) {
      case RECONCILE -> List.of(MARK_PROCESSING, CLAIM, VALIDATE, ACT, MARK_SUCCEEDED);
      case RESTORE ->
          List.of(MARK_PROCESSING, CLAIM, VALIDATE, ACT, REMOVE_ANNOTATION, MARK_SUCCEEDED);
      case MIGRATE ->
          List.of(
              MARK_PROCESSING,
              DROP_RECONCILE,
              ACT,
              MARK_SUCCEEDED,
              REMOVE_FINALIZER,
              REMOVE_ANNOTATION);
      case DELETE, FORCE_DELETE ->
          List.of(MARK_PROCESSING, DROP_RECONCILE, ACT, MARK_SUCCEEDED, REMOVE_FINALIZER);
    };
  }
}

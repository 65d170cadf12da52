package dev.trowel.core.internal.decision;

import dev.trowel.core.model.OperationType;
import java.util.List;

/** What a reconcile does with an object. */
public sealed interface Decision {
  /** For an object that is another controller's, or whose request is answered. */
  Decision IDLE = new Decline("", List.of());

  /** Nothing runs for a shoot that the gardenlet has given up on. */
  Decision SHOOT_FAILED = new Decline("its shoot has failed", List.of(Step.DROP_RECONCILE));

  /** The steps, in order. */
  List<Step> steps();

  /** Calls no actuator and writes no status. */
  record Decline(String reason, List<Step> steps) implements Decision {}

  /** Calls the actuator, and reports that as an operation of this type. */
  record Run(Verb verb, OperationType type, List<Step> steps) implements Decision {}
}

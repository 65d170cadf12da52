package dev.trowel.core.internal.decision;

import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.model.Operations;
import java.util.List;
import java.util.function.Supplier;

/** What a pass does with an object. */
public sealed interface Decision {
  /** The steps, in order. */
  List<Step> steps();

  /** Calls no actuator and writes no status. */
  record Decline(String reason, List<Step> steps) implements Decision {}

  /** Calls the actuator, and reports that as an operation of this type. */
  record Run(Verb verb, OperationType type) implements Decision {
    @Override
    public List<Step> steps() {
      return verb.steps();
    }
  }

  /** Decides. The Cluster is asked for only if it matters. */
  static Decision of(
      ExtensionResource<?, ?> resource, String finalizer, Supplier<Cluster> clusters) {
    if (Annotations.operation(resource)
        .filter(Annotations.OPERATION_WAIT_FOR_STATE::equals)
        .isPresent()) {
      return new Decline("it waits for its state", List.of());
    }
    Cluster cluster = clusters.get();
    if (cluster.isFailed()) {
      return new Decline("its shoot has failed", List.of(Step.DROP_RECONCILE));
    }
    OperationType type = Operations.typeOf(resource);
    boolean deleting = type.equals(OperationType.DELETE);
    if (Operations.shouldSkip(type, resource)) {
      // A migration that stopped just short of its end has left the finalizer behind.
      return new Decline(
          "it has moved to another seed",
          deleting
              ? List.of(Step.DROP_RECONCILE, Step.REMOVE_FINALIZER)
              : List.of(Step.DROP_RECONCILE));
    }
    if (deleting) {
      return resource.finalizers().contains(finalizer)
          ? new Run(cluster.isForceDeletionConfirmed() ? Verb.FORCE_DELETE : Verb.DELETE, type)
          : new Decline("it has nothing to delete", List.of(Step.DROP_RECONCILE));
    }
    if (type.equals(OperationType.MIGRATE)) {
      return new Run(Verb.MIGRATE, type);
    }
    return new Run(type.equals(OperationType.RESTORE) ? Verb.RESTORE : Verb.RECONCILE, type);
  }
}

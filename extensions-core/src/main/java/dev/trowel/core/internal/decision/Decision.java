package dev.trowel.core.internal.decision;

import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.model.Operations;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** What a pass does with an object. */
public sealed interface Decision {
  /** The steps, in order. */
  List<Step> steps();

  /** Calls no actuator and writes no status. */
  record Decline(String reason, List<Step> steps) implements Decision {}

  /** Calls the actuator, and reports that as an operation of this type. */
  record Run(Verb verb, OperationType type, List<Step> steps) implements Decision {}

  /**
   * Decides. The Cluster is asked for only if it matters.
   *
   * @param clusters gives nothing where the kind does without
   * @param guard the kind's last word
   */
  static Decision of(
      ExtensionResource<?, ?> resource,
      String finalizer,
      Set<Trait> traits,
      Supplier<Optional<Cluster>> clusters,
      Function<Verb, Verdict> guard) {
    if (Annotations.operation(resource).equals(Optional.of(Annotations.OPERATION_WAIT_FOR_STATE))) {
      return new Decline("it waits for its state", List.of());
    }
    List<Step> stop = List.of(Step.DROP_RECONCILE);
    List<Step> release = List.of(Step.DROP_RECONCILE, Step.RELEASE);
    Optional<Cluster> cluster = clusters.get();
    if (traits.contains(Trait.STOPS_FOR_FAILED_SHOOT)
        && cluster.filter(Cluster::isFailed).isPresent()) {
      return new Decline("its shoot has failed", stop);
    }
    OperationType type = Operations.typeOf(resource);
    Verb verb = verbFor(resource, type, traits, cluster);
    boolean deleting = verb == Verb.DELETE || verb == Verb.FORCE_DELETE;
    if (deleting && !resource.finalizers().contains(finalizer)) {
      return new Decline("it has nothing to delete", stop);
    }
    if (traits.contains(Trait.MOVES) && Operations.shouldSkip(type, resource)) {
      // A migration that stopped just short of its end has left the finalizer behind.
      return new Decline("it has moved to another seed", deleting ? release : stop);
    }
    Verdict verdict = guard.apply(verb);
    return verdict == Verdict.PROCEED
        ? new Run(verb, type, verb.steps(traits))
        : new Decline(
            "there is nothing for the actuator to do", verdict == Verdict.STOP ? stop : release);
  }

  private static Verb verbFor(
      ExtensionResource<?, ?> resource,
      OperationType type,
      Set<Trait> traits,
      Optional<Cluster> cluster) {
    boolean moves = traits.contains(Trait.MOVES);
    if (moves && type.equals(OperationType.MIGRATE)) {
      return Verb.MIGRATE;
    }
    if (!resource.isDeleting()) {
      return moves && type.equals(OperationType.RESTORE) ? Verb.RESTORE : Verb.RECONCILE;
    }
    boolean forced =
        traits.contains(Trait.FORCED_BY_ITSELF)
            ? "true".equals(resource.annotations().get(Annotations.CONFIRM_FORCE_DELETION))
            : traits.contains(Trait.FORCED_BY_SHOOT)
                && cluster.filter(Cluster::isForceDeletionConfirmed).isPresent();
    return forced ? Verb.FORCE_DELETE : Verb.DELETE;
  }
}

package dev.trowel.core.internal.decision;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.LastOperation;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.model.Operations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one place that decides whether an extension object gets a reconcile, and what the reconcile
 * does. The methods named {@code on…} judge events; {@link #decide} judges the object once a worker
 * is free.
 *
 * @param guard lets the kind veto an operation
 */
public record ReconcilePolicy<R extends ExtensionResource<?, ?>>(
    Selection<R> selection,
    Set<Trait> traits,
    String finalizer,
    BiFunction<R, Verb, Verdict> guard) {

  /**
   * For an object that is new to the controller, or has changed. No write of the lifecycle's own
   * triggers anything.
   *
   * @param lacksUsableCluster is asked last, so that most events never have their Shoot decoded
   */
  public Trigger onChange(@Nullable R before, R after, BooleanSupplier lacksUsableCluster) {
    return serves(after)
        ? filtered(
            before,
            after,
            before == null ? firstSight(after) : changed(before, after),
            lacksUsableCluster)
        : Trigger.NONE;
  }

  /**
   * Why a request to one of the controller's types has triggered nothing, although the object was
   * not held back. Empty if the change brought no such request.
   */
  public Optional<String> whyPassedOver(@Nullable R before, R after) {
    if (!selection.types().contains(after.type())
        || (before == null ? firstSight(after) : changed(before, after)) == Trigger.NONE) {
      return Optional.empty();
    }
    return Optional.of(
        serves(after)
            ? "the controller's event filter refuses it"
            : "its class is %s, and the controller serves only %s"
                .formatted(after.extensionClass(), selection.classes()));
  }

  /**
   * For an object whose Cluster is new or has changed. An object that was held back because its
   * Cluster was missing or failed gets no other event, so this event must start its reconcile. The
   * same holds for a deletion that the Shoot now forces.
   */
  public Trigger onClusterChange(R resource, @Nullable Cluster before, Cluster after) {
    if (!serves(resource)) {
      return Trigger.NONE;
    }
    Trigger trigger =
        selection.onClusterChange() && before != null ? Trigger.ALWAYS : firstSight(resource);
    if (trigger == Trigger.NONE || !isUsable(after)) {
      return Trigger.NONE;
    }
    boolean becameUsable = !isUsable(before);
    boolean needsAnotherCall =
        !becameUsable
            && !selection.onClusterChange()
            && verbFor(resource, Optional.ofNullable(before))
                != verbFor(resource, Optional.of(after));
    if (selection.onClusterChange() || becameUsable || needsAnotherCall) {
      return filtered(null, resource, trigger, () -> false);
    }
    return Trigger.NONE;
  }

  /** For an object that a change of a further watched kind concerns. */
  public Trigger onWatched(R resource, BooleanSupplier lacksUsableCluster) {
    return serves(resource) && !isHeldBack(resource, lacksUsableCluster)
        ? Trigger.ALWAYS
        : Trigger.NONE;
  }

  /** When an object that is new to the controller is due unasked. A restart has lost its timer. */
  public Optional<Instant> onRestart(R resource) {
    Duration period = selection.resync();
    if (period == null || !serves(resource)) {
      return Optional.empty();
    }
    return resource
        .lastOperation()
        .filter(LastOperation::succeeded)
        .filter(last -> Set.of(OperationType.CREATE, OperationType.RECONCILE).contains(last.type()))
        .map(LastOperation::lastUpdateTime)
        .map(time -> time.plus(period));
  }

  /** How long after a reconcile that took all its steps the next one is due unasked. */
  public Optional<Duration> onSuccess(Decision decision) {
    return Optional.ofNullable(selection.resync())
        .filter(period -> decision instanceof Decision.Run run && run.verb() == Verb.RECONCILE);
  }

  /**
   * What a reconcile does with the object as it is now.
   *
   * @param forced whether the reconcile follows from {@link Trigger#ALWAYS} or a timer
   * @param clusters is asked only if the Cluster matters, and gives nothing where the kind does
   *     without
   */
  public Decision decide(R resource, boolean forced, Supplier<Optional<Cluster>> clusters) {
    // The type is checked again, since the object may have been recreated while its key was queued.
    if (!serves(resource) || !(forced || Requests.isOpen(resource))) {
      return Decision.IDLE;
    }
    if (Annotations.operation(resource).equals(Optional.of(Annotations.OPERATION_WAIT_FOR_STATE))) {
      return new Decision.Decline("it waits for its state", List.of());
    }
    List<Step> stop = List.of(Step.DROP_RECONCILE);
    List<Step> release = List.of(Step.DROP_RECONCILE, Step.RELEASE);
    Optional<Cluster> cluster = clusters.get();
    if (traits.contains(Trait.STOPS_FOR_FAILED_SHOOT)
        && cluster.filter(Cluster::isFailed).isPresent()) {
      return Decision.SHOOT_FAILED;
    }
    OperationType type = Operations.typeOf(resource);
    Verb verb = verbFor(resource, cluster);
    boolean deleting = verb == Verb.DELETE || verb == Verb.FORCE_DELETE;
    if (deleting && !resource.finalizers().contains(finalizer)) {
      return new Decision.Decline("it has nothing to delete", stop);
    }
    if (traits.contains(Trait.MIGRATES) && Operations.shouldSkip(type, resource)) {
      // A migration that stopped just short of its end has left the finalizer behind.
      return new Decision.Decline(
          "it has been migrated to another seed", deleting ? release : stop);
    }
    Verdict verdict = guard.apply(resource, verb);
    return verdict == Verdict.PROCEED
        ? new Decision.Run(verb, type, stepsFor(resource, verb))
        : new Decision.Decline(
            "there is nothing for the actuator to do", verdict == Verdict.STOP ? stop : release);
  }

  /**
   * Whether a running call is outdated: the object is gone, carries a newer request, or is due for
   * another of the actuator's methods.
   *
   * @param served the version that the call was handed
   */
  public boolean supersedes(Verb running, R served, Optional<R> found, Optional<Cluster> cluster) {
    R now = found.orElse(null);
    return now == null
        || !now.uid().equals(served.uid())
        || Requests.isNewer(served, now)
        || verbFor(now, cluster) != running
        || (selection.ignoreAnnotation()
            && running.builds()
            && now.generation() > served.generation());
  }

  private List<Step> stepsFor(R resource, Verb verb) {
    return verb == Verb.RECONCILE && Requests.isOnlyRepeated(resource)
        ? List.of(Step.REREAD, Step.CLAIM, Step.PREPARE, Step.ACT, Step.MARK_SUCCEEDED)
        : verb.steps(traits);
  }

  /** Whether the object has one of the controller's types and classes. */
  public boolean serves(R resource) {
    return selection.types().contains(resource.type())
        && selection.classes().contains(resource.extensionClass());
  }

  private Trigger firstSight(R resource) {
    if (Requests.isOpen(resource)) {
      return Trigger.IF_OPEN;
    }
    return selection.ignoreAnnotation() ? Trigger.ALWAYS : Trigger.NONE;
  }

  private Trigger changed(R before, R after) {
    if (Requests.isPending(after)) {
      return Requests.isChangedByOthers(before, after, finalizer) ? Trigger.IF_OPEN : Trigger.NONE;
    }
    return selection.ignoreAnnotation() && before.generation() != after.generation()
        ? Trigger.ALWAYS
        : Trigger.NONE;
  }

  private Trigger filtered(
      @Nullable R before, R after, Trigger trigger, BooleanSupplier lacksUsableCluster) {
    boolean byDefault = trigger != Trigger.NONE && !isHeldBack(after, lacksUsableCluster);
    if (!selection.filter().admits(before, after, byDefault)) {
      return Trigger.NONE;
    }
    return byDefault ? trigger : Trigger.ALWAYS;
  }

  private boolean isHeldBack(R resource, BooleanSupplier lacksUsableCluster) {
    return traits.contains(Trait.STOPS_FOR_FAILED_SHOOT)
        && !(traits.contains(Trait.ADMITS_GARDEN_NAMESPACE)
            && resource.namespace().equals("garden"))
        && lacksUsableCluster.getAsBoolean();
  }

  private boolean isUsable(@Nullable Cluster cluster) {
    try {
      return cluster != null
          && !(traits.contains(Trait.STOPS_FOR_FAILED_SHOOT) && cluster.isFailed());
    } catch (ExtensionException malformed) {
      return false;
    }
  }

  private Verb verbFor(R resource, Optional<Cluster> cluster) {
    OperationType type = Operations.typeOf(resource);
    boolean migrates = traits.contains(Trait.MIGRATES);
    if (migrates && type.equals(OperationType.MIGRATE)) {
      return Verb.MIGRATE;
    }
    if (!resource.isDeleting()) {
      return migrates && type.equals(OperationType.RESTORE) ? Verb.RESTORE : Verb.RECONCILE;
    }
    boolean forced =
        traits.contains(Trait.FORCED_BY_ITSELF)
            ? "true".equals(resource.annotations().get(Annotations.CONFIRM_FORCE_DELETION))
            : traits.contains(Trait.FORCED_BY_SHOOT)
                && cluster.filter(Cluster::isForceDeletionConfirmed).isPresent();
    return forced ? Verb.FORCE_DELETE : Verb.DELETE;
  }
}

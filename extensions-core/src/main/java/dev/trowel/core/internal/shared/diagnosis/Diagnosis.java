package dev.trowel.core.internal.shared.diagnosis;

import dev.trowel.core.controller.Controller;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.decision.Decision;
import dev.trowel.core.internal.decision.Requests;
import dev.trowel.core.internal.decision.Selection;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.lifecycle.ExtensionKind;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.LastError;
import dev.trowel.core.model.LastOperation;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.Operations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Explains the objects of one kind by the decision that the lifecycle would take for them. Go's
 * extensions follow the same rules. It sends no request itself.
 */
public final class Diagnosis<R extends ExtensionResource<?, ?>> {
  /** How far an object has come. */
  public enum Stage {
    /** An extension would leave it alone. */
    SKIPPED,
    /** It is due, and no extension has taken it up. */
    NOT_PICKED_UP,
    /** An extension works on it, or tries again. */
    AT_WORK
  }

  /** What is known about an object that is not done. */
  public record Finding(Stage stage, String state, List<String> reasons) {}

  /** The namespace of an object. It is asked only if the decision depends on it. */
  public interface Site {
    /** Whether the namespace is labelled as a shoot's. */
    boolean belongsToShoot();

    /**
     * The Cluster; empty if it may not be read.
     *
     * @throws ExtensionException if it does not exist
     */
    Optional<Cluster> cluster();
  }

  private final ExtensionKind<R> kind;

  private Diagnosis(ExtensionKind<R> kind) {
    this.kind = kind;
  }

  /** For the kind that a controller serves. Its types and its actuator do not matter. */
  public static Diagnosis<?> of(Controller controller) {
    return new Diagnosis<>(((ExtensionKind.Served) controller).kind());
  }

  public Class<R> type() {
    return kind.type();
  }

  /** Whether the last request has succeeded. A malformed object is not done. */
  public static boolean isDone(ExtensionResource<?, ?> resource) {
    try {
      return !Requests.isUnanswered(resource);
    } catch (ExtensionException malformed) {
      return false;
    }
  }

  /**
   * Explains an object of this kind that is not done.
   *
   * @throws ExtensionException if it is malformed
   */
  public Finding explain(ExtensionResource<?, ?> object, Site site, Instant now) {
    R resource = kind.type().cast(object);
    String state = Requests.stateOf(resource);
    Optional<String> skipped = whySkipped(resource, site);
    Optional<LastOperation> unfinished = resource.lastOperation().filter(last -> !last.succeeded());
    boolean untouched =
        unfinished.isEmpty()
            || Annotations.operation(resource).equals(Optional.of(Annotations.OPERATION_RECONCILE));

    List<String> reasons = new ArrayList<>();
    skipped.ifPresent(why -> reasons.add("left alone, because " + why));
    if (skipped.isEmpty() && untouched) {
      reasons.add(
          "not picked up: no controller for the type %s and the class %s has begun the %s%s"
              .formatted(
                  resource.type(),
                  resource.extensionClass(),
                  Operations.typeOf(resource),
                  ago(", asked for ", Requests.askedAt(resource), now)));
    }
    unfinished.ifPresent(last -> reasons.addAll(progress(last, resource.lastError(), now)));
    if (resource.isDeleting()) {
      reasons.add("its deletion waits for the finalizers " + resource.finalizers());
    }
    Stage due = untouched ? Stage.NOT_PICKED_UP : Stage.AT_WORK;
    return new Finding(skipped.isPresent() ? Stage.SKIPPED : due, state, List.copyOf(reasons));
  }

  private Optional<String> whySkipped(R resource, Site site) {
    var itsOwn =
        new Selection<R>(
            Set.of(resource.type()),
            Set.of(resource.extensionClass()),
            false,
            false,
            null,
            (before, after, byDefault) -> byDefault);
    try {
      Decision decision =
          kind.policy(itsOwn, finalizerOf(resource)).decide(resource, false, () -> clusterAt(site));
      return decision instanceof Decision.Decline decline
          ? Optional.of(decline.reason())
          : Optional.empty();
    } catch (ExtensionException unusable) {
      return Optional.of(Failure.messageOf(unusable));
    }
  }

  /** An extension may choose the end of its finalizer. */
  private String finalizerOf(R resource) {
    return resource.finalizers().stream()
        .filter(name -> name.startsWith(ExtensionResource.GROUP + "/"))
        .findFirst()
        .orElse(kind.finalizer());
  }

  private Optional<Cluster> clusterAt(Site site) {
    boolean needed =
        kind.is(Trait.READS_CLUSTER)
            && (!kind.is(Trait.LIVES_OUTSIDE_SHOOTS) || site.belongsToShoot());
    return needed ? site.cluster() : Optional.empty();
  }

  private static List<String> progress(LastOperation last, Optional<LastError> error, Instant now) {
    String when = ago(" ", Optional.ofNullable(last.lastUpdateTime()), now);
    String cause =
        error
            .map(
                it -> (it.codes().isEmpty() ? "" : " with " + it.codes()) + ": " + it.description())
            .orElse(": " + last.description());
    if (last.state().equals(OperationState.ERROR) || last.state().equals(OperationState.FAILED)) {
      return List.of(last.type() + " failed" + when + cause);
    }
    String running =
        "%s was at %s%%%s: %s".formatted(last.type(), last.progress(), when, last.description());
    return error.isEmpty() ? List.of(running) : List.of(running, "the last attempt failed" + cause);
  }

  private static String ago(String prefix, Optional<Instant> time, Instant now) {
    return time.map(then -> Math.max(0, Duration.between(then, now).toSeconds()))
        .map(seconds -> prefix + Durations.format(Duration.ofSeconds(seconds)) + " ago")
        .orElse("");
  }
}

package dev.trowel.core.internal.decision;

import dev.trowel.core.internal.shared.secret.ProtectedSecret;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.LastOperation;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.model.Operations;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the gardenlet has asked of an object, and whether that is answered. */
public final class Requests {
  /**
   * Marks an object whose reconcile has succeeded and has asked to be repeated. The timer for that
   * is lost in a restart, and nothing else on the object would show that work is left.
   */
  public static final String REPEAT = "trowel.dev/repeat-reconcile";

  private static final Set<String> OPERATIONS =
      Set.of(
          Annotations.OPERATION_RECONCILE,
          Annotations.OPERATION_MIGRATE,
          Annotations.OPERATION_RESTORE);

  private Requests() {}

  /** Whether the object itself shows that work is left. */
  public static boolean isOpen(ExtensionResource<?, ?> resource) {
    return isUnanswered(resource) || Annotations.isTrue(resource, REPEAT);
  }

  /** Whether all that is left is to repeat a reconcile whose success the status shows already. */
  static boolean isOnlyRepeated(ExtensionResource<?, ?> resource) {
    return Annotations.isTrue(resource, REPEAT)
        && !isUnanswered(resource)
        && resource.observedGeneration() == resource.generation();
  }

  /** Whether the gardenlet has yet to get a success for its last request. */
  public static boolean isUnanswered(ExtensionResource<?, ?> resource) {
    return isPending(resource)
        || resource
            .lastOperation()
            .map(last -> !last.succeeded() || isLaterThan(resource, last))
            .orElse(true);
  }

  /** The state of the last operation, or {@code Pending} if a request has not been taken up. */
  public static String stateOf(ExtensionResource<?, ?> resource) {
    return resource
        .lastOperation()
        .filter(last -> !last.succeeded() || !isUnanswered(resource))
        .map(last -> last.state().toString())
        .orElse("Pending");
  }

  /** The earliest time that an object shows for the request which it has not answered. */
  public static Optional<Instant> askedAt(ExtensionResource<?, ?> resource) {
    Optional<LastOperation> last = resource.lastOperation();
    boolean creating = Operations.typeOf(resource).equals(OperationType.CREATE);
    return Stream.of(
            Annotations.timestamp(resource)
                .filter(
                    asked ->
                        last.filter(it -> it.succeeded() && !isLaterThan(resource, it)).isEmpty()),
            last.filter(it -> !it.succeeded()).map(LastOperation::lastUpdateTime),
            resource.field(Instant.class, "metadata", "deletionTimestamp"),
            resource.field(Instant.class, "metadata", "creationTimestamp").filter(time -> creating))
        .flatMap(Optional::stream)
        .min(Comparator.naturalOrder());
  }

  /**
   * Whether the object still carries the request that a reconcile has served. A new timestamp makes
   * a new request, unless it came with the confirmation of a deletion.
   */
  public static boolean isStill(ExtensionResource<?, ?> served, ExtensionResource<?, ?> now) {
    return Annotations.operation(served).equals(Annotations.operation(now))
        && (confirmsDeletion(now)
            || Annotations.get(served, Annotations.TIMESTAMP)
                .equals(Annotations.get(now, Annotations.TIMESTAMP)));
  }

  /** Whether the object carries another request than the version that a reconcile has taken up. */
  public static boolean isNewer(ExtensionResource<?, ?> served, ExtensionResource<?, ?> now) {
    return Annotations.operation(now).filter(OPERATIONS::contains).isPresent()
        && !isStill(served, now);
  }

  /** Whether a change was made by someone else than the lifecycle that owns a finalizer. */
  static boolean isChangedByOthers(
      ExtensionResource<?, ?> before, ExtensionResource<?, ?> after, String finalizer) {
    return before.generation() != after.generation()
        || before.isDeleting() != after.isDeleting()
        || !before.labels().equals(after.labels())
        || !others(before.finalizers(), finalizer).equals(others(after.finalizers(), finalizer))
        || annotationsChangedByOthers(before, after);
  }

  /** Whether it carries a request that only a reconcile can take away. */
  static boolean isPending(ExtensionResource<?, ?> resource) {
    return resource.isDeleting()
        || Annotations.operation(resource).filter(OPERATIONS::contains).isPresent();
  }

  /**
   * Whether the gardenlet waits for a newer result, as after a request that a failed shoot used up.
   */
  private static boolean isLaterThan(ExtensionResource<?, ?> resource, LastOperation last) {
    Instant answered = last.lastUpdateTime();
    return answered != null
        && !confirmsDeletion(resource)
        && Annotations.timestamp(resource)
            .filter(asked -> asked.getEpochSecond() > answered.getEpochSecond())
            .isPresent();
  }

  private static boolean confirmsDeletion(ExtensionResource<?, ?> resource) {
    return Annotations.isTrue(resource, Annotations.CONFIRM_DELETION);
  }

  private static boolean annotationsChangedByOthers(
      ExtensionResource<?, ?> before, ExtensionResource<?, ?> after) {
    Map<String, String> expected = new HashMap<>(before.annotations());
    // We take requests away, but never lift a hold.
    if (Annotations.operation(after).isEmpty()
        && !Annotations.OPERATION_WAIT_FOR_STATE.equals(expected.get(Annotations.OPERATION))) {
      expected.remove(Annotations.OPERATION);
    }
    for (String own : List.of(ProtectedSecret.ANNOTATION, REPEAT)) {
      expected.compute(own, (key, old) -> after.annotations().get(key));
    }
    return !expected.equals(after.annotations());
  }

  private static List<String> others(List<String> finalizers, String ours) {
    return finalizers.stream().filter(name -> !name.equals(ours)).toList();
  }
}

package dev.trowel.core.internal.decision;

import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.LastOperation;
import java.time.Instant;
import java.util.Set;

/** What the gardenlet has asked of an object, and whether that is answered. */
public final class Requests {
  private static final Set<String> OPERATIONS =
      Set.of(
          Annotations.OPERATION_RECONCILE,
          Annotations.OPERATION_MIGRATE,
          Annotations.OPERATION_RESTORE);

  private Requests() {}

  /** Whether the object itself shows that work is left. */
  public static boolean isOpen(ExtensionResource<?, ?> resource) {
    return isPending(resource)
        || resource
            .lastOperation()
            .map(last -> !last.succeeded() || isLaterThan(resource, last))
            .orElse(true);
  }

  /**
   * Whether the object still carries the request that a pass has served. A new timestamp makes a
   * new request, unless it came with the confirmation of a deletion.
   */
  public static boolean isStill(ExtensionResource<?, ?> served, ExtensionResource<?, ?> now) {
    return Annotations.operation(served).equals(Annotations.operation(now))
        && (confirmsDeletion(now)
            || Annotations.get(served, Annotations.TIMESTAMP)
                .equals(Annotations.get(now, Annotations.TIMESTAMP)));
  }

  /** Whether it carries a request that only a pass can take away. */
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
}

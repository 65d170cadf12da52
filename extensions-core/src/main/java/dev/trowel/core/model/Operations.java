package dev.trowel.core.model;

import dev.trowel.core.metadata.Annotations;
import java.util.Set;

/** Works out which operation an extension object is due for, by Gardener's rules. */
public final class Operations {
  private static final Set<OperationType> RESUMED =
      Set.of(OperationType.CREATE, OperationType.MIGRATE, OperationType.RESTORE);

  private Operations() {}

  /** The type of the operation that a reconcile of this object would run. */
  public static OperationType typeOf(ExtensionResource<?, ?> resource) {
    String request = Annotations.operation(resource).orElse("");
    if (request.equals(Annotations.OPERATION_MIGRATE)) {
      return OperationType.MIGRATE;
    }
    if (resource.isDeleting()) {
      return OperationType.DELETE;
    }
    if (request.equals(Annotations.OPERATION_RESTORE)) {
      return OperationType.RESTORE;
    }
    LastOperation last = resource.lastOperation().orElse(null);
    if (last == null) {
      return OperationType.CREATE;
    }
    boolean resumed = RESUMED.contains(last.type()) && !last.succeeded();
    return resumed ? last.type() : OperationType.RECONCILE;
  }

  /**
   * Whether an operation must not run, because a control plane migration has handed the object's
   * resources to another seed.
   */
  public static boolean shouldSkip(OperationType type, ExtensionResource<?, ?> resource) {
    return !type.equals(OperationType.MIGRATE)
        && !type.equals(OperationType.RESTORE)
        && resource
            .lastOperation()
            .filter(last -> last.type().equals(OperationType.MIGRATE) && last.succeeded())
            .isPresent();
  }
}

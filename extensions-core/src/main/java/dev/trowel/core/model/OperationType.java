package dev.trowel.core.model;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/**
 * The type of a {@link LastOperation}. The set is open: a value from a newer Gardener is accepted.
 *
 * @param value the type as it is stored
 */
public record OperationType(@JsonValue String value) {
  /** A reconcile of an object that has never succeeded. */
  public static final OperationType CREATE = new OperationType("Create");

  /** Any later reconcile. */
  public static final OperationType RECONCILE = new OperationType("Reconcile");

  /** A deletion, forced or not. */
  public static final OperationType DELETE = new OperationType("Delete");

  /** The old seed releases a shoot, in a control plane migration. */
  public static final OperationType MIGRATE = new OperationType("Migrate");

  /** The new seed takes a shoot over, in a control plane migration. */
  public static final OperationType RESTORE = new OperationType("Restore");

  /** Accepts any text. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public OperationType {
    requireNonNull(value, "value");
  }

  @Override
  public String toString() {
    return value;
  }
}

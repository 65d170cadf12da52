package dev.trowel.core.model;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/**
 * How far a {@link LastOperation} has come. The set is open; an extension writes only the first
 * three.
 *
 * @param value the state as it is stored
 */
public record OperationState(@JsonValue String value) {
  /** Under way. */
  public static final OperationState PROCESSING = new OperationState("Processing");

  /** Done. */
  public static final OperationState SUCCEEDED = new OperationState("Succeeded");

  /** Went wrong and will be retried. */
  public static final OperationState ERROR = new OperationState("Error");

  /** Went wrong and waits for a person. */
  public static final OperationState FAILED = new OperationState("Failed");

  /** Not started yet. */
  public static final OperationState PENDING = new OperationState("Pending");

  /** Given up. */
  public static final OperationState ABORTED = new OperationState("Aborted");

  /** Accepts any text. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public OperationState {
    requireNonNull(value, "value");
  }

  @Override
  public String toString() {
    return value;
  }
}

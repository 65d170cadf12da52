package dev.trowel.core.model;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/**
 * The status of a {@link Condition}. The set is open.
 *
 * @param value the status as it is stored
 */
public record ConditionStatus(@JsonValue String value) {
  /** The condition holds. */
  public static final ConditionStatus TRUE = new ConditionStatus("True");

  /** The condition does not hold. */
  public static final ConditionStatus FALSE = new ConditionStatus("False");

  /** It could not be checked. */
  public static final ConditionStatus UNKNOWN = new ConditionStatus("Unknown");

  /** It does not hold, but is expected to soon. */
  public static final ConditionStatus PROGRESSING = new ConditionStatus("Progressing");

  /** Accepts any text. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public ConditionStatus {
    requireNonNull(value, "value");
  }

  @Override
  public String toString() {
    return value;
  }
}

package dev.trowel.core.model;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.Json;

/**
 * Names a result that an actuator can report, and fixes its type. Each kind has its own as
 * constants, such as {@code Infrastructure.EGRESS_CIDRS}.
 *
 * @param <T> the type of the value
 */
public final class ResultField<T> {
  private final Class<?> kind;
  private final String name;

  private final boolean statusField;

  private ResultField(Class<?> kind, String name, boolean statusField) {
    this.statusField = statusField;
    this.kind = kind;
    this.name = name;
  }

  /** The field of this name in the status of a kind. */
  public static <T> ResultField<T> of(Class<?> kind, String name) {
    return new ResultField<>(kind, name, true);
  }

  /** A result that the kind's lifecycle acts on, and that is not simply stored in the status. */
  public static <T> ResultField<T> handled(Class<?> kind, String name) {
    return new ResultField<>(kind, name, false);
  }

  /** Whether the value goes into the status as it is. */
  public boolean isStatusField() {
    return statusField;
  }

  /** The field's name under {@code status}. */
  public String name() {
    return name;
  }

  /**
   * The value as it is stored on an object.
   *
   * @throws IllegalArgumentException if the field belongs to another kind
   */
  public JsonNode encode(ExtensionResource<?, ?> resource, T value) {
    checkArgument(
        kind.isInstance(resource),
        "%s: %s is a result of %s",
        resource,
        name,
        kind.getSimpleName());
    return Json.tree(requireNonNull(value, name));
  }
}

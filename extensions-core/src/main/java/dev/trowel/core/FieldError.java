package dev.trowel.core;

import static java.util.stream.Collectors.joining;

import dev.trowel.core.json.Json;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One finding of a {@link ConfigValidator}, worded as Kubernetes words it: {@code networks.vpc:
 * Invalid value: "vpc-1": no such VPC}. Values are shown as JSON. A detail may be empty.
 */
public final class FieldError {
  private final String text;
  private final boolean internal;

  private FieldError(boolean internal, String... parts) {
    this.internal = internal;
    this.text = Stream.of(parts).filter(part -> !part.isEmpty()).collect(joining(": "));
  }

  /** The value is malformed or out of range. */
  public static FieldError invalid(String field, @Nullable Object value, String detail) {
    return new FieldError(false, field, "Invalid value", Json.text(value), detail);
  }

  /** The value refers to something that does not exist. */
  public static FieldError notFound(String field, @Nullable Object value) {
    return new FieldError(false, field, "Not found", Json.text(value));
  }

  /** The value must be unique and is not. */
  public static FieldError duplicate(String field, @Nullable Object value) {
    return new FieldError(false, field, "Duplicate value", Json.text(value));
  }

  /** The list has too many items. */
  public static FieldError tooMany(String field, int count, int limit) {
    return new FieldError(
        false,
        field,
        "Too many",
        Integer.toString(count),
        "must have at most " + limit + (limit == 1 ? " item" : " items"));
  }

  /** The value is not one of the supported ones. */
  public static FieldError unsupported(
      String field, @Nullable Object value, List<String> supported) {
    String detail =
        supported.isEmpty()
            ? ""
            : supported.stream().map(Json::text).collect(joining(", ", "supported values: ", ""));
    return new FieldError(false, field, "Unsupported value", Json.text(value), detail);
  }

  /** The field must be set. */
  public static FieldError required(String field, String detail) {
    return new FieldError(false, field, "Required value", detail);
  }

  /** The field must not be set, or not to this value. */
  public static FieldError forbidden(String field, String detail) {
    return new FieldError(false, field, "Forbidden", detail);
  }

  /** The value is too long. */
  public static FieldError tooLong(String field, String detail) {
    return new FieldError(false, field, "Too long", detail);
  }

  /**
   * The validator could not check the field. The user is not to blame, so the object does not get
   * the code {@code ERR_CONFIGURATION_PROBLEM}.
   */
  public static FieldError internal(String field, String detail) {
    return new FieldError(true, field, "Internal error", detail);
  }

  /** Whether this finding is the validator's own failure. */
  public boolean isInternal() {
    return internal;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FieldError that && text.equals(that.text) && internal == that.internal;
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  /** The finding as it appears in the status. */
  @Override
  public String toString() {
    return text;
  }
}

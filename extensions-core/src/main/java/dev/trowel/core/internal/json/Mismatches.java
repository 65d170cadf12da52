package dev.trowel.core.internal.json;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.google.common.base.Throwables;
import com.google.common.primitives.Primitives;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.json.Mappers;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Words a decoding failure as {@code <field>: <cause>}. It never shows a value, which may be
 * secret.
 */
public final class Mismatches {
  private Mismatches() {}

  /** The words for a failure that has one of Jackson's among its causes. */
  public static String explain(RuntimeException wrapped) {
    IOException cause = ExceptionUtils.throwableOfType(wrapped, IOException.class);
    return cause == null ? "cannot be decoded" : explain("", cause);
  }

  static String explain(String base, IOException failure) {
    if (Throwables.getRootCause(failure) instanceof StreamConstraintsException) {
      return (base.isEmpty() ? "" : base + ": ")
          + "exceeds the limit of "
          + Mappers.MAX_DEPTH
          + " levels of nesting, or holds an oversized value";
    }
    StringBuilder field = new StringBuilder(base);
    if (failure instanceof JsonMappingException mapping) {
      for (JsonMappingException.Reference step : mapping.getPath()) {
        if (step.getFieldName() == null) {
          field.append('[').append(step.getIndex()).append(']');
        } else {
          field.append(field.isEmpty() ? "" : ".").append(step.getFieldName());
        }
      }
    }
    return (field.isEmpty() ? "" : field + ": ") + cause(failure);
  }

  private static String cause(IOException failure) {
    if (failure instanceof UnrecognizedPropertyException unknown) {
      return "unknown field; the known ones are "
          + unknown.getKnownPropertyIds().stream()
              .map(String::valueOf)
              .sorted()
              .collect(joining(", "));
    }
    if (failure instanceof InvalidNullException) {
      return "Required value";
    }
    if (failure instanceof ValueInstantiationException && failure.getCause() != null) {
      return Failure.messageOf(failure.getCause()); // The class's own constructor refused it.
    }
    if (failure instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null) {
      return "must be " + shapeOf(Primitives.wrap(mismatch.getTargetType()));
    }
    if (Throwables.getRootCause(failure) instanceof InputCoercionException) {
      return "is out of range";
    }
    return failure instanceof InvalidDefinitionException ? "must be a list" : "cannot be decoded";
  }

  private static String shapeOf(Class<?> type) {
    if (type.isEnum()) {
      return "one of "
          + Arrays.stream(type.getEnumConstants()).map(Mappers::text).collect(joining(", "));
    }
    if (type == Boolean.class) {
      return "true or false";
    }
    if (Number.class.isAssignableFrom(type)) {
      return type == Double.class || type == Float.class || type == BigDecimal.class
          ? "a number"
          : "a whole number";
    }
    if (type == Instant.class) {
      return "a time such as 2026-01-02T03:04:05Z";
    }
    if (type == Duration.class) {
      return "a duration such as 24h or 1h30m";
    }
    if (type == byte[].class) {
      return "base64 text";
    }
    if (type.isArray() || Collection.class.isAssignableFrom(type)) {
      return "a list";
    }
    return isText(type) ? "a string" : "an object";
  }

  private static boolean isText(Class<?> type) {
    return type == String.class
        || Arrays.stream(type.getDeclaredMethods())
            .anyMatch(
                method ->
                    method.isAnnotationPresent(JsonValue.class)
                        && method.getReturnType() == String.class);
  }
}

package dev.trowel.core.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.json.ProviderJson;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.internal.shared.json.Mappers;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes JSON as Trowel does, whatever the settings of a host's client. Nesting is
 * limited to 200 levels. A value that does not fit raises an {@link ExtensionException} that names
 * the field and never shows the value. A {@code Duration} is written as Go prints it, such as
 * {@code 5m0s}.
 */
public final class Json {
  private static final DateTimeFormatter MICRO_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private Json() {}

  /** A new, empty object. */
  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  /** A value as a new tree. Fields that are null are left out. */
  public static JsonNode tree(@Nullable Object value) {
    // By way of text, so that a number gets the node type that it has when it is read back.
    return convert(value, JsonNode.class);
  }

  /** A tree or another value as an instance of a class, ignoring fields that the class lacks. */
  public static <T> T convert(@Nullable Object value, Class<T> type) {
    return read(text(value), type);
  }

  /** A value as compact JSON. */
  public static String text(@Nullable Object value) {
    return Mappers.text(value);
  }

  /** Decodes JSON text, ignoring fields that the class lacks. */
  public static <T> T read(String json, Class<T> type) {
    return RawJson.of(json).as(type);
  }

  /**
   * Decodes what a user has configured. A field that the class lacks is refused, except {@code
   * apiVersion} and {@code kind}. In a record, each component is required unless it is primitive, a
   * collection, a map, an {@code Optional}, or marked {@code Nullable}.
   */
  public static <T> T readStrictly(JsonNode json, Class<T> type) {
    return ProviderJson.decodeStrictly(RawJson.of(text(json)), type);
  }

  /** An instant as Leases and Events need it, with exactly six fraction digits. */
  public static String microTime(Instant instant) {
    return MICRO_TIME.format(instant);
  }
}

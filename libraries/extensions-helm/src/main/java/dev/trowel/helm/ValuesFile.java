package dev.trowel.helm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes values for the engine. */
final class ValuesFile {
  private ValuesFile() {}

  /** A values file. It is JSON, in which a text cannot be taken for anything else. */
  static String of(Object values) {
    JsonNode tree = tree(values);
    if (!tree.isObject()) {
      throw new IllegalArgumentException(
          "a chart's values must be a record or a map, not a " + values.getClass().getName());
    }
    // YAML refuses some characters that JSON allows, and takes others for line breaks.
    StringBuilder text = new StringBuilder();
    tree.toString()
        .codePoints()
        .forEach(c -> text.append(c < 0x7f ? Character.toString(c) : "\\U%08x".formatted(c)));
    return text.toString();
  }

  /** Unlike a record's, a map's nulls are kept, since they remove the chart's defaults. */
  private static JsonNode tree(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      ObjectNode object = Json.object();
      map.forEach((key, element) -> object.set(String.valueOf(key), tree(element)));
      return object;
    }
    if (value instanceof Collection<?> elements) {
      ArrayNode list = JsonNodeFactory.instance.arrayNode();
      elements.forEach(element -> list.add(tree(element)));
      return list;
    }
    return value == null ? JsonNodeFactory.instance.nullNode() : Json.tree(value);
  }
}

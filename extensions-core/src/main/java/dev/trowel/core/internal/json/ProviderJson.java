package dev.trowel.core.internal.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.json.Mappers;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A provider's own documents, which by convention have an {@code apiVersion} and a {@code kind}. A
 * class states them with fabric8's {@code @Group}, {@code @Version} and {@code @Kind}.
 */
public final class ProviderJson {
  private static final List<String> TYPE_FIELDS = List.of("apiVersion", "kind");

  private ProviderJson() {}

  /** The value as an object, with the type that its class states. */
  public static ObjectNode encode(Object value) {
    if (!(RawJson.of(Mappers.text(value)).as(JsonNode.class) instanceof ObjectNode fields)) {
      throw new IllegalArgumentException(
          value.getClass().getName()
              + " must be written as a JSON object; wrap the value in a record");
    }
    ObjectNode document = Mappers.LENIENT.createObjectNode();
    statedType(value.getClass()).forEach(document::put);
    return document.setAll(fields);
  }

  /** Decodes what a user wrote: unknown fields and missing ones are refused. */
  public static <T> T decodeStrictly(RawJson json, Class<T> type) {
    requireStatedType(json, type);
    List<String> unread = new ArrayList<>();
    if (!JsonNode.class.isAssignableFrom(type) && !Map.class.isAssignableFrom(type)) {
      unread.addAll(TYPE_FIELDS);
      Mappers.STRICT
          .getDeserializationConfig()
          .introspect(Mappers.STRICT.constructType(type))
          .findProperties()
          .forEach(property -> unread.remove(property.getName()));
    }
    return json.without(unread).decode(Mappers.STRICT, type);
  }

  /**
   * Decodes what a provider wrote, perhaps in another version of it: unknown fields are ignored.
   */
  public static <T> T decode(RawJson json, Class<T> type) {
    requireStatedType(json, type);
    return json.as(type);
  }

  private static void requireStatedType(RawJson json, Class<?> type) {
    for (Map.Entry<String, String> stated : statedType(type).entrySet()) {
      RawJson found = json.at(stated.getKey()).orElse(null);
      if (found != null && !found.as(String.class).equals(stated.getValue())) {
        throw new ExtensionException(
            "%s: is %s, but must be \"%s\"".formatted(found.path(), found, stated.getValue()));
      }
    }
  }

  private static Map<String, String> statedType(Class<?> type) {
    if (HasMetadata.getVersion(type) == null) {
      return Map.of();
    }
    return ImmutableMap.of(
        "apiVersion", HasMetadata.getApiVersion(type), "kind", HasMetadata.getKind(type));
  }
}

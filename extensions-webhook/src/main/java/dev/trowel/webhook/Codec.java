package dev.trowel.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.HasMetadata;

/** Converts between JSON and the classes that handlers see. */
final class Codec {
  private Codec() {}

  static <T extends HasMetadata> T read(ResourceKind<T> kind, JsonNode json) {
    return kind.read(json);
  }

  static <T> T read(Class<T> type, JsonNode json) {
    return Json.read(Json.text(json), type);
  }

  static JsonNode tree(Object value) {
    return Json.tree(value);
  }
}

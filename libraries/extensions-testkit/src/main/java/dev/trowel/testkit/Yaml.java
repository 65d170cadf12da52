package dev.trowel.testkit;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/** Reads the YAML, or JSON, that tests write. */
final class Yaml {
  private static final KubernetesSerialization PARSER =
      new KubernetesSerialization(new ObjectMapper(), false);

  private Yaml() {}

  static ObjectNode object(String text) {
    // The comment keeps fabric8 from taking YAML's flow style for JSON.
    JsonNode parsed = PARSER.unmarshal("#\n" + text, JsonNode.class);
    checkArgument(
        parsed == null || parsed.isObject(), "expected a YAML mapping, but got: %s", text);
    return parsed == null ? Json.object() : (ObjectNode) parsed;
  }
}

package dev.trowel.core.client;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.resource.ApiObject;
import java.util.Map;

/** JSON patches (RFC 6902), which unlike merge patches can test the object. */
final class JsonPatches {
  private JsonPatches() {}

  /**
   * The operations that do what a merge patch does to an object, and fail on one with another UID
   * or where they would replace a part that someone has added meanwhile.
   */
  static ArrayNode of(ApiObject target, JsonNode patch) {
    ArrayNode operations = Json.object().arrayNode();
    operation(operations, "test", JsonPointer.compile("/metadata/uid")).put("value", target.uid());
    addOperations(operations, JsonPointer.empty(), target.json(), patch);
    return operations;
  }

  private static void addOperations(
      ArrayNode operations, JsonPointer at, JsonNode target, JsonNode patch) {
    for (Map.Entry<String, JsonNode> member : patch.properties()) {
      JsonPointer path = at.appendProperty(member.getKey());
      JsonNode old = target.path(member.getKey());
      JsonNode value = member.getValue();
      if (old.isObject() && value.isObject()) {
        addOperations(operations, path, old, value);
        continue;
      }
      if (value.isObject() && old.isMissingNode()) {
        operation(operations, "test", path).putNull("value");
      }
      // A member is added even to be removed, since removing an absent one is an error.
      operation(operations, "add", path)
          .set("value", value.isObject() ? MergePatch.apply(old, value) : value);
      if (value.isNull()) {
        operation(operations, "remove", path);
      }
    }
  }

  @CanIgnoreReturnValue
  private static ObjectNode operation(ArrayNode operations, String op, JsonPointer path) {
    return operations.addObject().put("op", op).put("path", path.toString());
  }
}

package dev.trowel.core.internal.json;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Map;

/** JSON merge patches (RFC 7386). */
public final class MergePatch {
  private MergePatch() {}

  /**
   * The smallest patch that turns one object into the other: dropped keys are null, lists whole.
   */
  public static ObjectNode between(JsonNode before, JsonNode after) {
    ObjectNode patch = Json.object();
    for (Map.Entry<String, JsonNode> member : before.properties()) {
      if (!after.has(member.getKey())) {
        patch.putNull(member.getKey());
      }
    }
    for (Map.Entry<String, JsonNode> member : after.properties()) {
      JsonNode old = before.path(member.getKey());
      JsonNode value = member.getValue();
      if (!old.equals(value)) {
        patch.set(
            member.getKey(), old.isObject() && value.isObject() ? between(old, value) : value);
      }
    }
    return patch;
  }

  /** A new object: the target with the patch applied. */
  public static ObjectNode apply(JsonNode target, JsonNode patch) {
    ObjectNode result = target instanceof ObjectNode object ? object.deepCopy() : Json.object();
    for (Map.Entry<String, JsonNode> member : patch.properties()) {
      JsonNode value = member.getValue();
      if (value.isNull()) {
        result.remove(member.getKey());
      } else {
        result.set(
            member.getKey(),
            value.isObject() ? apply(result.path(member.getKey()), value) : value.deepCopy());
      }
    }
    return result;
  }

  /**
   * A merge patch for this target as the operations of a JSON patch (RFC 6902), which can also test
   * the object. They fail where they would replace an object that someone has added meanwhile.
   */
  public static ArrayNode asOperations(JsonNode target, JsonNode patch) {
    ArrayNode operations = Json.object().arrayNode();
    addOperations(operations, JsonPointer.empty(), target, patch);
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
      operation(operations, "add", path).set("value", value.isObject() ? apply(old, value) : value);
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

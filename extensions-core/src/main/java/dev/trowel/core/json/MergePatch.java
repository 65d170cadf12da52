package dev.trowel.core.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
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
}

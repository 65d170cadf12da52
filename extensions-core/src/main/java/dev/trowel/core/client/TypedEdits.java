package dev.trowel.core.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.MergePatch;
import java.util.List;
import java.util.Map;

/** Patches for what was changed through a class, which may lack some of the object's fields. */
final class TypedEdits {
  private TypedEdits() {}

  /**
   * The merge patch between two states of the class. Such a patch holds a list whole, so an element
   * that its name or type identifies gets back the fields that only the stored object has.
   */
  static ObjectNode patch(JsonNode stored, JsonNode before, JsonNode after) {
    ObjectNode patch = MergePatch.between(before, after);
    for (Map.Entry<String, JsonNode> member : patch.properties()) {
      String field = member.getKey();
      if (member.getValue().isObject()) {
        member.setValue(patch(stored.path(field), before.path(field), after.path(field)));
      } else if (member.getValue() instanceof ArrayNode list) {
        for (int i = 0; i < list.size(); i++) {
          JsonNode element = list.get(i);
          List<JsonNode> whole = alike(stored.path(field), element);
          List<JsonNode> known = alike(before.path(field), element);
          if (whole.size() == 1 && known.size() == 1) {
            list.set(i, MergePatch.apply(whole.get(0), patch(whole.get(0), known.get(0), element)));
          }
        }
      }
    }
    return patch;
  }

  private static List<JsonNode> alike(JsonNode list, JsonNode element) {
    String key = element.has("name") ? "name" : "type";
    return list.valueStream()
        .filter(other -> element.has(key) && other.path(key).equals(element.path(key)))
        .toList();
  }
}

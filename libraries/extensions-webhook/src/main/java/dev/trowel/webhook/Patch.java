package dev.trowel.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.trowel.core.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Computes a JSON patch in time and memory that grow linearly with the object. The usual libraries
 * search for the shortest patch, which takes a table with a cell for each pair of list elements.
 */
final class Patch {
  /**
   * A list or an object that would take more operations is replaced whole. Each operation repeats
   * the path, and makes the API server copy the list.
   */
  private static final int MOST_OPERATIONS = 1000;

  private final List<ObjectNode> operations = new ArrayList<>();

  private Patch() {}

  /** The operations that turn one object into the other. */
  static ArrayNode between(JsonNode before, JsonNode after) {
    Patch patch = new Patch();
    patch.compareFields("", before, after);
    return Json.object().arrayNode().addAll(patch.operations);
  }

  private void compare(String path, JsonNode before, JsonNode after) {
    if (before.equals(after)) {
      return;
    }
    int start = operations.size();
    if (before.isObject() && after.isObject()) {
      compareFields(path, before, after);
    } else if (before.isArray() && after.isArray()) {
      compareElements(path, before, after);
    }
    List<ObjectNode> inside = operations.subList(start, operations.size());
    if (inside.isEmpty() || inside.size() > MOST_OPERATIONS) {
      inside.clear();
      add("replace", path).set("value", after);
    }
  }

  private void compareFields(String path, JsonNode before, JsonNode after) {
    int limit = path.isEmpty() ? Integer.MAX_VALUE : operations.size() + MOST_OPERATIONS;
    for (Map.Entry<String, JsonNode> field : before.properties()) {
      if (operations.size() > limit) {
        return;
      }
      if (after.has(field.getKey())) {
        compare(below(path, field.getKey()), field.getValue(), after.get(field.getKey()));
      } else {
        add("remove", below(path, field.getKey()));
      }
    }
    for (Map.Entry<String, JsonNode> field : after.properties()) {
      if (!before.has(field.getKey()) && operations.size() <= limit) {
        add("add", below(path, field.getKey())).set("value", field.getValue());
      }
    }
  }

  /** Walks both lists once. An element is changed in place if neither version occurs further on. */
  private void compareElements(String path, JsonNode before, JsonNode after) {
    int limit = operations.size() + MOST_OPERATIONS;
    Multiset<JsonNode> restBefore = HashMultiset.create(before);
    Multiset<JsonNode> restAfter = HashMultiset.create(after);
    int from = 0;
    int to = 0;
    while ((from < before.size() || to < after.size()) && operations.size() <= limit) {
      JsonNode old = before.path(from);
      JsonNode wanted = after.path(to);
      boolean oldGoes = from < before.size() && !restAfter.contains(old);
      boolean wantedIsNew = to < after.size() && !restBefore.contains(wanted);
      if (old.equals(wanted) || (oldGoes && wantedIsNew)) {
        compare(path + "/" + to, old, wanted);
        restBefore.remove(before.get(from++));
        restAfter.remove(after.get(to++));
      } else if (wantedIsNew) {
        add("add", path + "/" + to).set("value", wanted);
        restAfter.remove(after.get(to++));
      } else {
        add("remove", path + "/" + to);
        restBefore.remove(before.get(from++));
      }
    }
  }

  private ObjectNode add(String operation, String path) {
    ObjectNode added = Json.object().put("op", operation).put("path", path);
    operations.add(added);
    return added;
  }

  private static String below(String path, String field) {
    return path + "/" + field.replace("~", "~0").replace("/", "~1");
  }
}

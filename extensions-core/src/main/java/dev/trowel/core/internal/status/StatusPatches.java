package dev.trowel.core.internal.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.resource.ApiObject;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Computes merge patches for the status subresource. They leave alone whatever they do not change.
 */
public final class StatusPatches {
  private StatusPatches() {}

  /**
   * A patch with the standard fields of a report, and what an edit changes after these fields are
   * set.
   */
  public static ObjectNode reporting(
      ApiObject object, Report report, Instant now, Consumer<ObjectNode> edit) {
    ObjectNode standard = report.fields(now);

    ObjectNode before =
        MergePatch.apply(
            object.field(ObjectNode.class, "status").orElseGet(Json::object), standard);
    ObjectNode after = before.deepCopy();
    edit.accept(after);
    return Json.object().set("status", overlay(standard, MergePatch.between(before, after)));
  }

  /** Lays one patch over another, keeping the nulls of both. */
  private static ObjectNode overlay(ObjectNode lower, JsonNode upper) {
    for (Map.Entry<String, JsonNode> member : upper.properties()) {
      JsonNode value = member.getValue();
      lower.set(
          member.getKey(),
          lower.get(member.getKey()) instanceof ObjectNode nested && value.isObject()
              ? overlay(nested, value)
              : value);
    }
    return lower;
  }
}

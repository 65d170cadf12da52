package dev.trowel.core.internal.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.json.Json;
import dev.trowel.core.internal.json.MergePatch;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.model.Condition;
import dev.trowel.core.resource.ApiObject;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Computes merge patches for the status subresource. They leave alone whatever they do not change.
 */
public final class StatusPatches {
  private StatusPatches() {}

  /** A patch with the standard fields of a report, and what an edit changes after those are set. */
  public static ObjectNode reporting(
      ApiObject object, Report report, Instant now, Consumer<ObjectNode> edit) {
    return patch(object, report.fields(now), edit);
  }

  /** A patch with what an edit changes; empty if that is nothing. */
  public static ObjectNode editing(ApiObject object, Consumer<ObjectNode> edit) {
    return patch(object, Json.object(), edit);
  }

  /**
   * Puts a condition into a status, in place of the one of its type. The others stay exactly as
   * they are.
   */
  public static void setCondition(ObjectNode status, Condition condition, Instant now) {
    ArrayNode all = status.withArrayProperty("conditions");
    for (int i = 0; i < all.size(); i++) {
      if (condition.type().equals(all.get(i).path("type").textValue())) {
        Condition stored =
            RawJson.of(Json.text(all.get(i)))
                .named("status.conditions[" + i + "]")
                .as(Condition.class);
        ObjectNode change =
            MergePatch.between(Json.tree(stored), Json.tree(condition.following(stored, now)));
        all.set(i, MergePatch.apply(all.get(i), change));
        return;
      }
    }
    all.add(Json.tree(condition.following(null, now)));
  }

  private static ObjectNode patch(
      ApiObject object, ObjectNode standard, Consumer<ObjectNode> edit) {
    ObjectNode before =
        MergePatch.apply(
            object.field(ObjectNode.class, "status").orElseGet(Json::object), standard);
    ObjectNode after = before.deepCopy();
    edit.accept(after);
    ObjectNode status = overlay(standard, MergePatch.between(before, after));
    return status.isEmpty() ? status : Json.object().set("status", status);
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

package dev.trowel.core.internal.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Ints;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.internal.shared.text.Excerpts;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.model.LastOperation;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.ApiObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;

/**
 * What a status write says about an operation.
 *
 * @param generation the generation that the operation started from
 */
public record Report(
    OperationType type,
    OperationState state,
    String description,
    List<ErrorCode> codes,
    long generation,
    int progress) {
  /** The description is stored twice, and an object above 1.5 MiB cannot be stored at all. */
  public static final int MAX_DESCRIPTION = 32_768;

  public static Report processing(OperationType type, String description) {
    return progress(type, 1, description);
  }

  /**
   * The operation has come this far. The ends of the scale are kept for its start and its success.
   */
  public static Report progress(OperationType type, int percent, String description) {
    return new Report(
        type,
        OperationState.PROCESSING,
        description,
        List.of(),
        0,
        Ints.constrainToRange(percent, 1, 99));
  }

  public static Report success(OperationType type, String description, long generation) {
    return new Report(type, OperationState.SUCCEEDED, description, List.of(), generation, 100);
  }

  public static Report error(
      OperationType type, String prefix, String message, List<ErrorCode> codes, long generation) {
    return new Report(
        type,
        OperationState.ERROR,
        StringUtils.capitalize(Excerpts.of(prefix + ": " + message, MAX_DESCRIPTION)),
        codes,
        generation,
        50);
  }

  /**
   * The merge patch for the status subresource: the standard fields, and what an edit changes after
   * these fields are set. It leaves everything else alone.
   */
  public ObjectNode patchFor(ApiObject object, Instant now, Consumer<ObjectNode> edit) {
    ObjectNode standard = fields(now);
    ObjectNode before =
        MergePatch.apply(
            object.field(ObjectNode.class, "status").orElseGet(Json::object), standard);
    ObjectNode after = before.deepCopy();
    edit.accept(after);
    return Json.object().set("status", overlay(standard, MergePatch.between(before, after)));
  }

  /** The standard fields are sent whole, whatever our copy of the status says. */
  private ObjectNode fields(Instant now) {
    Instant second = now.truncatedTo(ChronoUnit.SECONDS);
    ObjectNode fields = Json.object();

    if (state.equals(OperationState.SUCCEEDED)) {

      fields.put("observedGeneration", generation).putNull("lastError");
    } else if (state.equals(OperationState.ERROR)) {

      fields
          .put("observedGeneration", generation)
          .putObject("lastError")
          .put("description", description)
          .put("lastUpdateTime", second.toString())
          .set("codes", Json.tree(codes.isEmpty() ? null : codes));
    }
    return fields.set(
        "lastOperation", Json.tree(new LastOperation(type, state, progress, description, second)));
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

package dev.trowel.core.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of Gardener's conditions, which have other fields than Kubernetes' conditions.
 *
 * @param type what is being reported on, such as {@code ControlPlaneHealthy}
 * @param status whether it holds
 * @param reason why, as one word
 * @param message why, for people
 * @param codes error codes
 * @param lastTransitionTime when the status last changed
 * @param lastUpdateTime when reason, message or codes last changed
 */
public record Condition(
    String type,
    ConditionStatus status,
    String reason,
    String message,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ErrorCode> codes,
    @Nullable Instant lastTransitionTime,
    @Nullable Instant lastUpdateTime) {
  /** Fills in what is absent, and copies the list. */
  public Condition {
    type = requireNonNullElse(type, "");
    status = requireNonNullElse(status, ConditionStatus.UNKNOWN);
    reason = requireNonNullElse(reason, "");
    message = requireNonNullElse(message, "");
    codes = List.copyOf(codes);
  }

  /**
   * A condition that has no times yet. The times are set when the condition is stored, or by {@link
   * #following}.
   */
  public static Condition of(
      String type, ConditionStatus status, String reason, String message, ErrorCode... codes) {
    return new Condition(
        type,
        status,
        reason.isEmpty() ? "Unspecified" : reason,
        message.isEmpty() ? "No message given." : message,
        List.of(codes),
        null,
        null);
  }

  /** The value that Gardener gives a condition before its first check. */
  public static Condition initial(String type) {
    return of(
        type,
        ConditionStatus.UNKNOWN,
        "ConditionInitialized",
        "The condition has been initialized but its semantic check has not been performed yet.");
  }

  /**
   * A copy with the times that it gets when it replaces a stored condition, if there is one. Each
   * time is renewed only if the fields that it dates have changed.
   */
  public Condition following(@Nullable Condition stored, Instant now) {
    Instant second = now.truncatedTo(ChronoUnit.SECONDS);
    Instant transition =
        stored != null && status.equals(stored.status) ? stored.lastTransitionTime : null;
    Instant update =
        stored != null
                && reason.equals(stored.reason)
                && message.equals(stored.message)
                && codes.equals(stored.codes)
            ? stored.lastUpdateTime
            : null;
    return new Condition(
        type,
        status,
        reason,
        message,
        codes,
        requireNonNullElse(transition, second),
        requireNonNullElse(update, second));
  }

  /**
   * Puts this condition into the JSON of a status, in place of the condition of its type and with
   * its times set. The other conditions stay exactly as they are.
   */
  public void storeIn(ObjectNode parent, Instant now) {
    ArrayNode all = parent.withArrayProperty("conditions");
    for (int i = 0; i < all.size(); i++) {
      if (type.equals(all.get(i).path("type").textValue())) {
        Condition stored =
            RawJson.of(Json.text(all.get(i)))
                .named("status.conditions[" + i + "]")
                .as(Condition.class);
        ObjectNode change =
            MergePatch.between(Json.tree(stored), Json.tree(following(stored, now)));
        all.set(i, MergePatch.apply(all.get(i), change));
        return;
      }
    }
    all.add(Json.tree(following(null, now)));
  }
}

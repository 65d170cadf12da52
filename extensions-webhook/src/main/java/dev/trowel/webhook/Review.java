package dev.trowel.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.admission.Caller;
import dev.trowel.core.json.Json;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.zjsonpatch.JsonDiff;
import java.util.Base64;

/** One AdmissionReview. */
final class Review {
  record Answer(String json) {}

  private final JsonNode review;

  private Review(JsonNode review) {
    this.review = review;
  }

  static Review of(String text) {
    return new Review(Json.read(text, JsonNode.class));
  }

  Answer answer(Webhook webhook, Caller caller) {
    JsonNode kind = review.at("/request/kind");
    ObjectNode answer =
        Json.object()
            .put("apiVersion", review.path("apiVersion").asText())
            .put("kind", "AdmissionReview");
    ObjectNode response =
        answer.putObject("response").put("uid", review.at("/request/uid").asText());
    try {
      Handler<?> handler =
          webhook.handlers().stream()
              .filter(
                  each ->
                      each.handles(
                          kind.path("group").asText(),
                          kind.path("version").asText(),
                          kind.path("kind").asText()))
              .findFirst()
              .orElseThrow();
      JsonNode patch = patch(webhook, handler, caller);
      response.put("allowed", true).putObject("status").put("code", 200);
      if (!patch.isEmpty()) {
        response
            .put("patchType", "JSONPatch")
            .put("patch", Base64.getEncoder().encodeToString(Json.text(patch).getBytes(UTF_8)));
      }
    } catch (Exception e) {
      response
          .put("allowed", false)
          .putObject("status")
          .put("code", 403)
          .put("message", e.getMessage());
    }
    return new Answer(Json.text(answer));
  }

  private <T extends HasMetadata> JsonNode patch(Webhook webhook, Handler<T> handler, Caller caller)
      throws Exception {
    JsonNode request = review.path("request");
    ObjectNode received = (ObjectNode) request.path("object");
    T object = Codec.read(handler.kind(), received);
    T old =
        request.hasNonNull("oldObject")
            ? Codec.read(handler.kind(), request.get("oldObject"))
            : null;
    RequestContext context =
        new RequestContext(
            request,
            old == null ? RequestContext.Operation.CREATE : RequestContext.Operation.UPDATE,
            webhook.target() == Webhook.Target.SHOOT,
            caller);
    return JsonDiff.asJson(
        received,
        webhook.selects(object)
            ? handler.action().apply(received, object, old, context)
            : received);
  }
}

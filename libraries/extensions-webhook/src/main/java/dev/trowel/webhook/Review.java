package dev.trowel.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import dev.trowel.core.internal.shared.json.Mappers;
import dev.trowel.core.json.Json;
import dev.trowel.webhook.RequestContext.Operation;
import dev.trowel.webhook.internal.Caller;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.util.Base64;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One AdmissionReview as it was received, and its answers as JSON. */
final class Review {
  private static final String V1 = "admission.k8s.io/v1";
  private static final Set<String> VERSIONS = Set.of(V1, "admission.k8s.io/v1beta1");

  private final String version;
  private final JsonNode request;

  /** The decode error, if the body is not an AdmissionReview. */
  private final @Nullable String decodeError;

  private Review(JsonNode review, @Nullable String decodeError) {
    String given = review.path("apiVersion").asText(V1);
    this.version = VERSIONS.contains(given) ? given : V1;
    this.request = review.path("request");
    this.decodeError = decodeError;
  }

  /** Never fails: what is no review is refused when it is answered. */
  static Review of(byte[] body) {
    try {
      JsonNode review = Mappers.parseExactly(body);
      return new Review(review, decodeErrorOf(review));
    } catch (StreamConstraintsException e) {
      return unread(
          "the request body exceeds the limit of %s levels of nesting, or holds an oversized value"
              .formatted(Mappers.MAX_DEPTH));
    } catch (IOException | NumberFormatException e) {
      return unread("the request body is not valid JSON");
    }
  }

  private static Review unread(String decodeError) {
    return new Review(Json.object(), decodeError);
  }

  private static @Nullable String decodeErrorOf(JsonNode review) {
    if (review.isMissingNode()) {
      return "the request body is empty";
    }
    if (!VERSIONS.contains(review.path("apiVersion").asText(V1))
        || !review.path("kind").asText("AdmissionReview").equals("AdmissionReview")) {
      return "the request body is not an AdmissionReview of admission.k8s.io/v1 or v1beta1";
    }
    return review.path("request").isObject() ? null : "the AdmissionReview has no request";
  }

  String answer(Webhook webhook, Caller caller) {
    try {
      return allow(webhook, caller);
    } catch (Refusal refusal) {
      return refuse(refusal);
    }
  }

  /**
   * The answer that allows the write.
   *
   * @throws Refusal for whatever stands against that
   */
  String allow(Webhook webhook, Caller caller) {
    try {
      JsonNode patch = patch(webhook, handlerIn(webhook), caller);
      ObjectNode response = Json.object().put("allowed", true);
      response.putObject("status").put("code", 200);
      if (!patch.isEmpty()) {
        response.put("patchType", "JSONPatch");
        response.put("patch", Base64.getEncoder().encodeToString(Json.text(patch).getBytes(UTF_8)));
      }
      return wrap(response);
    } catch (Throwable thrown) {
      if (thrown instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw Refusal.of(thrown, webhook.name());
    }
  }

  String refuse(Refusal refusal) {
    ObjectNode response = Json.object().put("allowed", false);
    ObjectNode status = response.putObject("status");
    status.put("code", refusal.code()).put("message", refusal.getMessage());
    if (refusal.code() == 403) {
      status.put("reason", "Forbidden");
    }
    return wrap(response);
  }

  private String wrap(ObjectNode response) {
    ObjectNode review = Json.object().put("apiVersion", version).put("kind", "AdmissionReview");
    review.putObject("response").put("uid", request.path("uid").asText("")).setAll(response);
    return Json.text(review);
  }

  private Handler<?> handlerIn(Webhook webhook) {
    if (decodeError != null) {
      throw new Refusal(400, decodeError);
    }
    String group = request.at("/kind/group").asText("");
    String kindVersion = request.at("/kind/version").asText("");
    String kind = request.at("/kind/kind").asText("");
    String unexpected =
        "unexpected request kind %s/%s, Kind=%s".formatted(group, kindVersion, kind);
    return webhook.handlers().stream()
        .filter(handler -> handler.handles(group, kindVersion, kind))
        .findFirst()
        .orElseThrow(() -> new Refusal(400, Ascii.truncate(unexpected, 500, "...")));
  }

  private <T extends HasMetadata> JsonNode patch(Webhook webhook, Handler<T> handler, Caller caller)
      throws Exception {
    JsonNode received = request.path("object");
    T object = decode(handler, received, "request object");
    T old =
        request.hasNonNull("oldObject")
            ? decode(handler, request.get("oldObject"), "old object")
            : null;
    RequestContext context =
        new RequestContext(request, operation(), webhook.target() == Webhook.Target.SHOOT, caller);
    JsonNode wanted =
        webhook.selects(object)
            ? handler.action().apply((ObjectNode) received, object, old, context)
            : received;
    return Patch.between(received, wanted);
  }

  private Operation operation() {
    String implied = request.hasNonNull("oldObject") ? "UPDATE" : "CREATE";
    return Enums.getIfPresent(Operation.class, request.path("operation").asText(implied))
        .toJavaUtil()
        .orElseThrow(
            () -> new Refusal(400, "request.operation must be CREATE, UPDATE, DELETE or CONNECT"));
  }

  private static <T extends HasMetadata> T decode(Handler<T> handler, JsonNode json, String what) {
    String failed = "could not decode %s as %s".formatted(what, handler.kind().kind());
    if (!json.isObject()) {
      throw new Refusal(400, failed + ": it must be an object");
    }
    try {
      return handler.kind().read(json);
    } catch (RuntimeException e) {
      throw Refusal.undecodable(failed, e);
    }
  }
}

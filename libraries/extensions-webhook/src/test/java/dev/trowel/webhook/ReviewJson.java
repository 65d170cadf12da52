package dev.trowel.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.json.Mappers;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Cluster;
import dev.trowel.webhook.internal.Caller;
import io.fabric8.zjsonpatch.JsonPatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Optional;

/** Writes AdmissionReviews, and reads their answers. */
final class ReviewJson {
  /** A caller of whom nothing can be found out. */
  static class Stranger implements Caller {
    @Override
    public ApiClient client() {
      throw new ExtensionException("no client");
    }

    @Override
    public Optional<Cluster> cluster(String namespace) {
      return Optional.empty();
    }

    @Override
    public String shootNamespace() {
      throw new ExtensionException("no such Pod");
    }

    @Override
    public ApiClient shootClient() {
      throw new ExtensionException("no such Pod");
    }
  }

  private ReviewJson() {}

  /** JSON that is written with single quotes. */
  static JsonNode json(String text) {
    return parse(text.replace('\'', '"').getBytes(UTF_8));
  }

  static ObjectNode creating(JsonNode object) {
    ObjectNode review =
        Json.object().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
    ObjectNode request = review.putObject("request").put("uid", "u-1").put("operation", "CREATE");
    request.put("namespace", object.at("/metadata/namespace").asText()).set("object", object);
    String apiVersion = object.path("apiVersion").asText();
    int slash = apiVersion.indexOf('/');
    request
        .putObject("kind")
        .put("group", apiVersion.substring(0, Math.max(slash, 0)))
        .put("version", apiVersion.substring(slash + 1))
        .put("kind", object.path("kind").asText());
    return review;
  }

  static JsonNode response(Webhook webhook, JsonNode review) {
    return responseIn(webhook.answer(review.toString(), new Stranger()));
  }

  static JsonNode responseIn(String answer) {
    return parse(answer.getBytes(UTF_8)).path("response");
  }

  static JsonNode patchOf(Webhook webhook, JsonNode object) {
    JsonNode response = response(webhook, creating(object));
    if (!response.path("allowed").booleanValue()) {
      throw new AssertionError(response.toString());
    }
    return response.has("patch")
        ? parse(Base64.getDecoder().decode(response.get("patch").asText()))
        : json("[]");
  }

  static JsonNode mutated(Webhook webhook, JsonNode object) {
    return JsonPatch.apply(patchOf(webhook, object), object);
  }

  private static JsonNode parse(byte[] json) {
    try {
      return Mappers.parseExactly(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

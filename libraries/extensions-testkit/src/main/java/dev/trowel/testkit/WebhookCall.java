package dev.trowel.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.json.Mappers;
import dev.trowel.core.internal.shared.options.Copyable;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.internal.Yaml;
import dev.trowel.testkit.internal.webhooks.TestCaller;
import dev.trowel.webhook.Webhook;
import dev.trowel.webhook.internal.Caller;
import dev.trowel.webhook.internal.TestKitAccess;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.zjsonpatch.JsonPatch;
import java.util.Base64;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Calls a webhook on this thread, with no server. Objects are YAML or JSON with {@code apiVersion}
 * and {@code kind}. The webhook's selectors are not applied. Immutable.
 *
 * <pre>{@code
 * Deployment after = WebhookCall.to(webhook).create(yaml).object(Deployment.class);
 * }</pre>
 */
public final class WebhookCall extends Copyable<WebhookCall> {
  private static final String SHOOT = "unit";
  private static final String NAMESPACE = "shoot--test--" + SHOOT;

  /** What a webhook has answered. */
  public static final class Answer {
    private final ObjectNode sent;
    private final JsonNode response;

    private Answer(ObjectNode sent, JsonNode response) {
      this.sent = sent;
      this.response = response;
    }

    /** Returns whether the write may go ahead. */
    public boolean allowed() {
      return response.path("allowed").asBoolean();
    }

    /** Returns the status code, such as 403 for a handler's refusal. */
    public int code() {
      return response.at("/status/code").asInt();
    }

    /** Returns what the writer is told of a refusal; otherwise empty. */
    public String message() {
      return response.at("/status/message").asText();
    }

    /** Returns the operations of the JSON patch; none if nothing is changed. */
    public JsonNode patch() {
      byte[] patch = Base64.getDecoder().decode(response.path("patch").asText());
      return Json.read(patch.length == 0 ? "[]" : new String(patch, UTF_8), JsonNode.class);
    }

    /**
     * Returns the object with the patch applied.
     *
     * @throws AssertionError if the write is refused
     */
    public ObjectNode json() {
      if (!allowed()) {
        throw new AssertionError("the webhook refuses the write with " + code() + ": " + message());
      }
      return (ObjectNode) JsonPatch.apply(patch(), sent);
    }

    /** Returns the {@link #json} as a fabric8 class or one of Trowel's models. */
    public <T extends HasMetadata> T object(Class<T> type) {
      return ApiObject.class.isAssignableFrom(type)
          ? ResourceKind.of(type).read(json())
          : Mappers.fabric8().convertValue(json(), type);
    }
  }

  private final Webhook webhook;
  private String clusterPatch = "{}";
  private @Nullable KubernetesClient seed;
  private @Nullable KubernetesClient shoot;

  private WebhookCall(Webhook webhook) {
    this.webhook = webhook;
  }

  /**
   * Calls to a webhook. Each namespace that starts with {@code shoot-} has the Cluster that a
   * {@link TestSeed} starts with. A namespaced object that names none is in {@code
   * shoot--test--unit}.
   */
  public static WebhookCall to(Webhook webhook) {
    return new WebhookCall(webhook);
  }

  /** Returns a copy whose Cluster is changed by a merge patch in YAML. */
  @CheckReturnValue
  public WebhookCall withCluster(String patch) {
    return copyWith(copy -> copy.clusterPatch = patch);
  }

  /** Returns a copy whose handlers can look things up in the seed or the garden. */
  @CheckReturnValue
  public WebhookCall withClient(KubernetesClient client) {
    return copyWith(copy -> copy.seed = client);
  }

  /** Returns a copy whose handlers can look things up in the calling shoot. */
  @CheckReturnValue
  public WebhookCall withShootClient(KubernetesClient client) {
    return copyWith(copy -> copy.shoot = client);
  }

  /** Asks about a new object. */
  public Answer create(String object) {
    return review(parse(object), null);
  }

  /** Asks about a change from the old object to the new one. */
  public Answer update(String object, String old) {
    return review(parse(object), parse(old));
  }

  /** The object as it is sent. */
  ObjectNode parse(String text) {
    ObjectNode object = Yaml.object(text);
    checkArgument(
        object.hasNonNull("apiVersion") && object.hasNonNull("kind"),
        "an object for %s needs apiVersion and kind",
        webhook);
    if (webhook.kinds().stream()
        .anyMatch(kind -> kind.namespaced() && kind.kind().equals(object.path("kind").asText()))) {
      object.withObjectProperty("metadata").putIfAbsent("namespace", object.textNode(NAMESPACE));
    }
    return object;
  }

  Answer review(ObjectNode object, @Nullable ObjectNode old) {
    ObjectNode review =
        Json.object().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
    ObjectNode request =
        review
            .putObject("request")
            .put("uid", UUID.randomUUID().toString())
            .put("operation", old == null ? "CREATE" : "UPDATE")
            .put("name", object.at("/metadata/name").asText())
            .put("namespace", object.at("/metadata/namespace").asText());
    String apiVersion = object.path("apiVersion").asText();
    int slash = apiVersion.indexOf('/');
    request
        .putObject("kind")
        .put("group", apiVersion.substring(0, Math.max(0, slash)))
        .put("version", apiVersion.substring(slash + 1))
        .put("kind", object.path("kind").asText());
    request.set("object", object);
    request.set("oldObject", old);
    Caller caller =
        new TestCaller(
            () -> given(seed, "withClient"),
            this::cluster,
            NAMESPACE,
            () -> given(shoot, "withShootClient"));
    String answer = TestKitAccess.get().answer(webhook, Json.text(review), caller);
    return new Answer(object, Json.read(answer, JsonNode.class).path("response"));
  }

  private Optional<Cluster> cluster(String namespace) {
    return Optional.of(namespace)
        .filter(name -> name.startsWith("shoot-"))
        .map(name -> ShootNamespace.newCluster(name, SHOOT, clusterPatch))
        .map(ResourceKind.of(Cluster.class)::read);
  }

  private static ApiClient given(@Nullable KubernetesClient client, String method) {
    checkState(client != null, "this call has no such client; see WebhookCall.%s", method);
    return ApiClient.of(client);
  }
}

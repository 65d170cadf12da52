package dev.trowel.core.internal.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.json.Json;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusDetailsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.RequestConfig;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests through a fabric8 client's connection and credentials, and leaves the answers as
 * JSON. fabric8's own operations would read an object before patching it, and decode all of it.
 *
 * <p>A request is not interrupted, so that its outcome is known, but it is short: see the
 * constants. Failures are {@link KubernetesClientException}s with the HTTP status, if there was
 * one.
 */
public final class Api {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  /**
   * Repeats after a network error, 429 or 5xx. A longer outage is left to the controller's
   * back-off.
   */
  private static final int RETRIES = 3;

  private static final String JSON = "application/json";

  /** The part of an object that a patch goes to. */
  public enum Part {
    MAIN,
    STATUS,
    /** The main part, checked by the server and not stored. */
    DRY_RUN
  }

  private final HttpClient http;
  private final String server;
  private final long timeoutMillis;

  /** Uses the client and never closes it. */
  public Api(KubernetesClient client) {
    this(client, RETRIES, TIMEOUT);
  }

  /**
   * For a caller that decides about each repeat itself, since a repeated write can answer with the
   * echo of the first.
   */
  public static Api withoutRepeats(KubernetesClient client) {
    return withoutRepeats(client, TIMEOUT);
  }

  /** The same, with less time for each request. */
  public static Api withoutRepeats(KubernetesClient client, Duration timeout) {
    return new Api(client, 0, timeout);
  }

  private Api(KubernetesClient client, int retries, Duration timeout) {
    RequestConfig own = client.getConfiguration().getRequestConfig();
    RequestConfig brief =
        new RequestConfigBuilder(own).withRequestRetryBackoffLimit(retries).build();
    this.http = client.getHttpClient().newBuilder().tag(brief).build();
    this.timeoutMillis =
        own.getRequestTimeout() > 0
            ? Math.min(own.getRequestTimeout(), timeout.toMillis())
            : timeout.toMillis();
    this.server = CharMatcher.is('/').trimTrailingFrom(client.getMasterUrl().toString());
  }

  /** The object as the server has it now. Empty if it, or its whole kind, does not exist. */
  public <R extends ApiObject> Optional<R> get(ResourceKind<R> kind, ObjectKey key) {
    return find(kind.path(key)).map(kind.decoder());
  }

  /** Creates an object and returns it as stored. The type fields are filled in. */
  public <R extends ApiObject> R create(ResourceKind<R> kind, String namespace, ObjectNode object) {
    return create(kind, namespace, object, "");
  }

  /** The same with a query, such as {@code ?dryRun=All}. */
  public <R extends ApiObject> R create(
      ResourceKind<R> kind, String namespace, ObjectNode object, String query) {
    ObjectNode typed =
        object.deepCopy().put("apiVersion", kind.apiVersion()).put("kind", kind.kind());
    return kind.decoder().apply(send("POST", kind.path(namespace) + query, JSON, Json.text(typed)));
  }

  /** Sends one merge patch as it is. Most callers want a {@link Writer}. */
  public <R extends ApiObject> R patch(
      ResourceKind<R> kind, ObjectKey key, Part part, ObjectNode patch) {
    return patch(kind, key, part, "application/merge-patch+json", patch);
  }

  /** Sends one JSON patch as it is. */
  <R extends ApiObject> R patch(
      ResourceKind<R> kind, ObjectKey key, Part part, ArrayNode operations) {
    return patch(kind, key, part, "application/json-patch+json", operations);
  }

  private <R extends ApiObject> R patch(
      ResourceKind<R> kind, ObjectKey key, Part part, String type, JsonNode patch) {
    String path =
        kind.path(key)
            + (part == Part.STATUS ? "/status" : "")
            + (part == Part.DRY_RUN ? "?dryRun=All" : "");
    return kind.decoder().apply(send("PATCH", path, type, Json.text(patch)));
  }

  /**
   * The objects of a kind in a namespace, or in all if that is empty, that match a label selector.
   */
  public <R extends ApiObject> Stream<R> list(
      ResourceKind<R> kind, String namespace, String labelSelector) {
    return list(Source.all(kind).in(namespace).labelled(labelSelector));
  }

  /** The objects, fetched a page at a time as the stream is read. */
  public <R extends ApiObject> Stream<R> list(Source<R> source) {
    ResourceKind<R> kind = source.kind();
    return Stream.iterate(
            send("GET", source.listPath(null), JSON, null),
            Objects::nonNull,
            page ->
                page.at("metadata", "continue")
                    .map(token -> token.as(String.class))
                    .filter(token -> !token.isEmpty())
                    .map(token -> send("GET", source.listPath(token), JSON, null))
                    .orElse(null))
        .flatMap(page -> page.at("items").map(RawJson::elements).orElse(List.of()).stream())
        .map(item -> kind.decoder().apply(item.named("")));
  }

  /** Asks for the deletion of an object. */
  public void delete(ResourceKind<?> kind, ObjectKey key) {
    send("DELETE", kind.path(key), JSON, null);
  }

  /**
   * Deletes this very object. A namesake is answered with 409, and so is a newer version if the
   * guard is {@code VERSION}.
   */
  public void delete(ResourceKind<?> kind, ApiObject object, Writer.Guard guard) {
    send("DELETE", kind.path(object.key()), JSON, Json.text(deleteOptions(object, guard)));
  }

  /** The same, but it is no error if the object has gone. */
  public void deleteIfPresent(ResourceKind<?> kind, ApiObject object, Writer.Guard guard) {
    try {
      delete(kind, object, guard);
    } catch (KubernetesClientException e) {
      if (e.getCode() != 404) {
        throw e;
      }
    }
  }

  /** Has the server check such a deletion, and not carry it out. */
  public void dryRunDelete(ResourceKind<?> kind, ApiObject object, Writer.Guard guard) {
    ObjectNode options = deleteOptions(object, guard);
    options
        .putArray("dryRun")
        .add("All"); // In the query it would be ignored, and the object deleted.
    send("DELETE", kind.path(object.key()), JSON, Json.text(options));
  }

  private static ObjectNode deleteOptions(ApiObject object, Writer.Guard guard) {
    // The other policies would add a finalizer.
    ObjectNode options =
        Json.object()
            .put("apiVersion", "v1")
            .put("kind", "DeleteOptions")
            .put("propagationPolicy", "Background");
    options
        .putObject("preconditions")
        .put("uid", object.uid())
        .put("resourceVersion", guard == Writer.Guard.VERSION ? object.resourceVersion() : null);
    return options;
  }

  /**
   * Whether an object exists. Unlike {@link #get}, it fails if the server does not know the kind.
   */
  public boolean exists(ResourceKind<?> kind, ObjectKey key) {
    try {
      send("GET", kind.path(key), JSON, null);
      return true;
    } catch (KubernetesClientException e) {
      if (e.getCode() == 404
          && e.getStatus() != null
          && "NotFound".equals(e.getStatus().getReason())) {
        return false;
      }
      throw e;
    }
  }

  /** Whether the server knows the kind. It takes the permission to list it. */
  public boolean serves(Source<?> source) {
    return find(source.paged(1).listPath(null)).isPresent();
  }

  /** The address of the server. */
  public String server() {
    return server;
  }

  /** The answer to a GET; empty for 404. */
  public Optional<RawJson> find(String path) {
    try {
      return Optional.of(send("GET", path, JSON, null));
    } catch (KubernetesClientException e) {
      if (e.getCode() == 404) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Sends any request and returns the body of a successful answer. */
  public RawJson send(String method, String path, String contentType, @Nullable String body) {
    try (Answer answer =
        exchange(
            request(method, path, contentType, body),
            path,
            Duration.ofMillis(timeoutMillis),
            sent -> {})) {
      return RawJson.of(answer.readAllBytes());
    } catch (IOException e) {
      throw unanswered(method, path, e);
    }
  }

  /**
   * Sends a GET whose answer takes long or is large. The caller closes the result.
   *
   * @param sent gets it before the headers have come, so that another thread can give it up
   */
  Answer open(String path, Duration patience, String encoding, Consumer<Answer> sent) {
    try {
      return exchange(
          request("GET", path, JSON, null).header("Accept-Encoding", encoding),
          path,
          patience,
          sent);
    } catch (IOException e) {
      throw unanswered("GET", path, e);
    }
  }

  private HttpRequest.Builder request(
      String method, String path, String contentType, @Nullable String body) {
    return http.newHttpRequestBuilder().uri(server + path).method(method, contentType, body);
  }

  private Answer exchange(
      HttpRequest.Builder builder, String path, Duration patience, Consumer<Answer> sent)
      throws IOException {
    HttpRequest request = builder.timeout(patience.toMillis(), TimeUnit.MILLISECONDS).build();
    Answer answer = new Answer(http, request, patience);
    sent.accept(answer);
    if (HttpResponse.isSuccessful(answer.code())) {
      return answer;
    }
    try (answer) {
      RawJson refusal = RawJson.of(answer.readAllBytes());
      var status = new Status();
      status.setCode(answer.code());
      status.setMessage(statusField(refusal, "message"));
      status.setReason(statusField(refusal, "reason"));
      status.setDetails(
          new StatusDetailsBuilder()
              .withRetryAfterSeconds(Ints.tryParse(answer.header("Retry-After")))
              .build());
      throw new KubernetesClientException(
          "%s %s was refused with %d%s"
              .formatted(
                  request.method(),
                  path,
                  answer.code(),
                  status.getMessage().isEmpty() ? "" : ": " + status.getMessage()),
          answer.code(),
          status);
    }
  }

  private KubernetesClientException unanswered(String method, String path, IOException cause) {
    return new KubernetesClientException(method + " " + server + path + " got no answer", cause);
  }

  private static String statusField(RawJson status, String name) {
    try {
      return status.at(name).map(text -> text.as(String.class)).orElse("");
    } catch (ExtensionException notJson) {
      return "";
    }
  }
}

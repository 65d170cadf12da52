package dev.trowel.core.internal.http;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.json.RawJson;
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
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/**
 * Sends requests through a fabric8 client's connection and credentials, and leaves the answers as
 * JSON. fabric8's own operations would read an object before patching it, and decode all of it.
 */
public final class Transport {
  /** The longest that a request may be silent, unless the client's own limit is shorter. */
  public static final Duration TIMEOUT = Duration.ofSeconds(10);

  private static final Logger LOG = LoggerFactory.getLogger(Transport.class);
  private static final String JSON = "application/json";
  private static final String METADATA_ONLY = JSON + ";as=PartialObjectMetadata;g=meta.k8s.io;v=v1";

  private final HttpClient http;
  private final String server;
  private final long timeoutMillis;

  /** Uses the client and never closes it. It repeats after a network error, 429 or 5xx. */
  public Transport(KubernetesClient client, int retries, Duration timeout) {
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

  /** The address of the server. */
  public String server() {
    return server;
  }

  /** Sends any request and returns the body of a successful answer. */
  public RawJson send(String method, String path, String contentType, @Nullable String body) {
    return send(request(method, path, contentType, body), method, path);
  }

  /** Reads an object, of which the server sends only the metadata. */
  public RawJson getMetadata(String path) {
    return send(request("GET", path, JSON, null).header("Accept", METADATA_ONLY), "GET", path);
  }

  private RawJson send(HttpRequest.Builder request, String method, String path) {
    try (Answer answer = exchange(request, path, Duration.ofMillis(timeoutMillis), sent -> {})) {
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
  public Answer open(String path, Duration patience, String encoding, Consumer<Answer> sent) {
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
    // Before fabric8 7.8, the JDK's client sends any request without a body as a GET.
    String content = body == null && !method.equals("GET") ? "" : body;
    return http.newHttpRequestBuilder().uri(server + path).method(method, contentType, content);
  }

  private Answer exchange(
      HttpRequest.Builder builder, String path, Duration patience, Consumer<Answer> sent)
      throws IOException {
    HttpRequest request = builder.timeout(patience.toMillis(), TimeUnit.MILLISECONDS).build();
    Answer answer = new Answer(http, request, patience);
    sent.accept(answer);
    if (LOG.isDebugEnabled()) {
      LOG.debug("{}{} {} answered {}", reconciled(), request.method(), path, answer.code());
    }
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

  /** Names the object whose reconcile sends a request, if any. */
  private static String reconciled() {
    String name = MDC.get("name");
    String namespace = MDC.get("namespace");
    return MDC.get("reconcileID") == null || name == null || namespace == null
        ? ""
        : MDC.get("controller") + " " + (namespace.isEmpty() ? "" : namespace + "/") + name + ": ";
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

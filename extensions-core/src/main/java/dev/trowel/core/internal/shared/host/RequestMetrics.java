package dev.trowel.core.internal.shared.host;

import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.ByteBuffer;
import java.util.List;

/** Counts the requests of a client, as {@code rest_client_requests_total}. */
public final class RequestMetrics implements Interceptor {
  private final MeterRegistry registry;

  private RequestMetrics(MeterRegistry registry) {
    this.registry = registry;
  }

  /** Counts the requests of the client that is being built. */
  public static void addTo(HttpClient.Builder http, MeterRegistry registry) {
    http.addOrReplaceInterceptor("metrics", new RequestMetrics(registry));
  }

  @Override
  public void after(
      HttpRequest request,
      HttpResponse<?> response,
      AsyncBody.Consumer<List<ByteBuffer>> consumer) {
    count(request, Integer.toString(response.code()));
  }

  @Override
  public void afterConnectionFailure(HttpRequest request, Throwable failure) {
    count(request, "<error>");
  }

  private void count(HttpRequest request, String code) {
    String host = request.uri().getAuthority();
    registry
        .counter("rest_client_requests", "code", code, "method", request.method(), "host", host)
        .increment();
  }
}

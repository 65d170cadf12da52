package dev.trowel.core.kubeconfig;

import static com.google.common.base.Preconditions.checkState;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.http.StandardHttpClient;
import io.fabric8.kubernetes.client.http.StandardHttpClientBuilder;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import io.fabric8.kubernetes.client.http.StandardWebSocketBuilder;
import io.fabric8.kubernetes.client.http.WebSocket;
import io.fabric8.kubernetes.client.http.WebSocketResponse;
import io.fabric8.kubernetes.client.http.WebSocketUpgradeResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** Sends each request with the credential and over the connections that a {@link Renewal} holds. */
final class RenewingClient
    extends StandardHttpClient<RenewingClient, Renewal, RenewingClient.Builder> {

  static final class Builder extends StandardHttpClientBuilder<RenewingClient, Renewal, Builder> {
    Builder(Renewal renewal) {
      super(renewal);
      interceptors.put(
          "repeat-after-401",
          new Interceptor() {
            @Override
            public CompletableFuture<Boolean> afterFailure(
                BasicBuilder request, HttpResponse<?> response, RequestTags tags) {
              if (response
                  instanceof WebSocketUpgradeResponse) { // Its status is visible only here.
                renewal.answered(renewal.current(), response.code());
              }
              return CompletableFuture.completedFuture(response.code() == 401);
            }
          });
    }

    @Override
    public HttpClient build() {
      return new RenewingClient(this, client == null ? new AtomicBoolean() : client.getClosed());
    }

    @Override
    protected Builder newInstance(Renewal renewal) {
      return new Builder(renewal);
    }
  }

  private RenewingClient(Builder builder, AtomicBoolean closed) {
    super(builder, closed);
  }

  @Override
  public CompletableFuture<HttpResponse<AsyncBody>> consumeBytesDirect(
      StandardHttpRequest request, AsyncBody.Consumer<List<ByteBuffer>> consumer) {
    StandardHttpRequest.Builder copy = request.newBuilder();
    return send(
        copy,
        session ->
            session
                .http()
                .consumeBytes(copy.build(), consumer)
                .thenApply(
                    response -> {
                      builder.getClientFactory().answered(session, response.code());
                      return response;
                    }));
  }

  @Override
  public CompletableFuture<WebSocketResponse> buildWebSocketDirect(
      StandardWebSocketBuilder request, WebSocket.Listener listener) {
    StandardWebSocketBuilder copy = request.newBuilder();
    return send(copy, session -> session.http().buildWebSocketDirect(copy, listener));
  }

  @Override
  protected void doClose() {
    builder.getClientFactory().close();
  }

  private <R> CompletableFuture<R> send(
      BasicBuilder request, Function<Renewal.Session, CompletableFuture<R>> sender) {
    checkState(!isClosed(), "the client is closed");
    Renewal.Session session;
    try {
      session = builder.getClientFactory().session();
    } catch (IllegalArgumentException e) {
      return CompletableFuture.failedFuture(
          new KubernetesClientException("the login cannot be renewed", e));
    }
    if (!session.credential().token().isEmpty()) {
      request.setHeader("Authorization", "Bearer " + session.credential().token());
    }
    return sender.apply(session);
  }
}

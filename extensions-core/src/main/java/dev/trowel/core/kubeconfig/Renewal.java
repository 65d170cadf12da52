package dev.trowel.core.kubeconfig;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.StandardHttpClient;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a credential fresh, with connections that match it. A connection or a resumed TLS session
 * stays with the certificate of its first handshake, so a new certificate takes a new HTTP client.
 */
final class Renewal implements HttpClient.Factory {
  /** A credential and the client that presents its certificate. */
  record Session(Credential credential, StandardHttpClient<?, ?, ?> http) {}

  private final Supplier<Credential> source;
  private final Route route;
  private final int connectTimeout;
  private final Object renewing = new Object();
  private volatile Session current;
  private volatile @Nullable Session refused;

  /** The client before the current one, left open for the requests and watches that it carries. */
  private volatile @Nullable HttpClient retired;

  Renewal(Supplier<Credential> source, Credential first, Route route, Config config) {
    this.source = source;
    this.route = route;
    connectTimeout = config.getConnectionTimeout();
    current = open(first);
  }

  @Override
  public HttpClient.Builder newBuilder() {
    return new RenewingClient.Builder(this);
  }

  /** The session for the next request. Callers wait while one of them renews it. */
  @SuppressWarnings(
      "ReferenceEquality") // An equal credential that was fetched later gets its own try.
  Session session() {
    synchronized (renewing) {
      Session old = current;
      if (old == refused || !Instant.now().isBefore(old.credential().expiry())) {
        Credential next = source.get();
        if (next.chain().equals(old.credential().chain())) {
          current = new Session(next, old.http());
        } else {
          current = open(next);
          closeRetired();
          retired = old.http();
        }
      }
      return current;
    }
  }

  /** Notes the status of an answer. After 401 the credential is not used again. */
  @SuppressWarnings("ReferenceEquality") // A late answer to an older session says nothing.
  void answered(Session session, int code) {
    if (code == 401 && session == current) {
      refused = session;
    }
  }

  Session current() {
    return current;
  }

  void close() {
    closeRetired();
    current.http().close();
  }

  private void closeRetired() {
    Optional.ofNullable(retired).ifPresent(HttpClient::close);
  }

  private Session open(Credential credential) {
    Config config = route.config();
    config.setConnectionTimeout(connectTimeout);
    config.setRequestRetryBackoffLimit(0); // The client in front repeats requests.
    HttpClient.Builder http = Route.clients(config).newBuilder(config);
    route.secure(http, credential.certificate());
    try {
      return new Session(credential, (StandardHttpClient<?, ?, ?>) http.build());
    } catch (KubernetesClientException e) {
      throw route.explain(e);
    }
  }
}

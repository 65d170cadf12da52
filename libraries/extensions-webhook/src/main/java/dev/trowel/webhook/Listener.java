package dev.trowel.webhook;

import dev.trowel.components.secrets.SignedCertificate;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.webhook.internal.Caller;
import dev.trowel.webhook.internal.https.HttpsListener;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** Serves webhooks on one replica, whether it leads or not. Thread-safe. */
final class Listener {
  private static final HttpsListener.Limits LIMITS =
      new HttpsListener.Limits(
          Endpoints.LARGEST_BODY, ReviewMemory.BODIES, Duration.ofSeconds(5), 1024);

  private final HttpsListener https;

  private Listener(HttpsListener https) {
    this.https = https;
  }

  /**
   * Binds the port, which is closed when the replica ends. The replica is unready until it has a
   * {@linkplain #use certificate}.
   *
   * @param callers tells from the address of a request who sent it
   */
  static Listener open(
      Setup replica,
      Function<InetAddress, Caller> callers,
      InetSocketAddress address,
      List<Webhook> webhooks) {
    Endpoints endpoints = new Endpoints(replica, callers, webhooks);
    try {
      HttpsListener https = new HttpsListener(address, replica.tasks(), LIMITS, endpoints::answer);
      replica.atEnd(https::close);
      replica.readyOnlyIf(https::isServing, "the webhook server has no certificate yet");
      return new Listener(https);
    } catch (IOException e) {
      throw new IllegalStateException(
          "cannot serve webhooks on %s:%s: %s"
              .formatted(address.getHostString(), address.getPort(), e.getMessage()),
          e);
    }
  }

  /** Shows this certificate to new connections. Open connections are not affected. */
  void use(SignedCertificate certificate) {
    https.use(certificate.privateKey(), certificate.chain());
  }

  int port() {
    return https.port();
  }
}

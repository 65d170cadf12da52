package dev.trowel.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.trowel.core.json.Json;
import dev.trowel.core.reconcile.Tasks;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;

/**
 * The floor of {@link WebhookLatency}: answers AdmissionReviews with none of Trowel's server. It
 * borrows a local API server's certificate, so that no key has to be made.
 */
final class LoopbackWebhooks implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  private final HttpsServer server;
  private final String authority;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Tasks.threads("test-webhooks"));

  /** Listens on a free port, with the certificate that lies beside a local server's kubeconfig. */
  LoopbackWebhooks(Path kubeconfig) {
    // Otherwise each answer's body waits 40 ms for its headers to be acknowledged.
    System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
    Path certificate = kubeconfig.resolveSibling("apiserver.crt");
    Config files = Config.empty();
    files.setClientCertFile(certificate.toString());
    files.setClientKeyFile(kubeconfig.resolveSibling("apiserver.key").toString());
    files.setClientKeyAlgo("RSA");
    try {
      authority = Base64.getEncoder().encodeToString(Files.readAllBytes(certificate));
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(SSLUtils.keyManagers(files), null, null);
      server = HttpsServer.create(new InetSocketAddress(InetAddresses.forString(HOST), 0), 0);
      server.setHttpsConfigurator(new HttpsConfigurator(tls));
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException("cannot serve webhooks with " + certificate, e);
    }
    server.setExecutor(threads);
    server.start();
  }

  /** The answer that allows a request as it is. */
  static String allow(String review) {
    ObjectNode answer =
        Json.object().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
    answer
        .putObject("response")
        .put("uid", Json.read(review, JsonNode.class).at("/request/uid").asText())
        .put("allowed", true);
    return Json.text(answer);
  }

  /** Serves a function from review to answer, and returns the {@code clientConfig} for it. */
  ObjectNode serve(UnaryOperator<String> webhook) {
    String path = "/" + UUID.randomUUID();
    server.createContext(
        path,
        exchange -> {
          try (exchange) {
            String review = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            byte[] answer = webhook.apply(review).getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, answer.length);
            exchange.getResponseBody().write(answer);
          }
        });
    return Json.object()
        .put("url", "https://" + HOST + ":" + server.getAddress().getPort() + path)
        .put("caBundle", authority);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}

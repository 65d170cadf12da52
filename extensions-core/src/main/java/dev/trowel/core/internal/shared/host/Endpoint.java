package dev.trowel.core.internal.shared.host;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.trowel.core.reconcile.Tasks;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A small HTTP server for probes or metrics. */
public final class Endpoint implements AutoCloseable {
  /** A plain-text answer. */
  private record Page(int status, String text) {
    static Page probe(List<String> reasons) {
      return reasons.isEmpty() ? new Page(200, "ok") : new Page(500, String.join("\n", reasons));
    }
  }

  private final Tasks tasks = new Tasks();
  private @Nullable HttpServer server;

  /**
   * Serves {@code /healthz} and {@code /readyz}. Each fails with its reasons while there are any.
   *
   * @param flag names the address in errors
   * @param address {@code host:port} or {@code :port}, unless it {@linkplain #isOff is off}
   */
  public static Endpoint probes(
      String flag,
      String address,
      Supplier<List<String>> whyUnhealthy,
      Supplier<List<String>> whyNotReady) {
    return new Endpoint(
        flag,
        address,
        Map.of(
            "/healthz", () -> Page.probe(whyUnhealthy.get()),
            "/readyz", () -> Page.probe(whyNotReady.get())));
  }

  /** Serves {@code /metrics}, in Prometheus's text format. */
  public static Endpoint metrics(String flag, String address, Supplier<String> scrape) {
    return new Endpoint(flag, address, Map.of("/metrics", () -> new Page(200, scrape.get())));
  }

  private Endpoint(String flag, String address, Map<String, Supplier<Page>> pages) {
    if (isOff(address)) {
      return;
    }
    try {
      HostAndPort parsed = HostAndPort.fromString(address);
      checkArgument(parsed.hasPort());
      server =
          HttpServer.create(
              parsed.getHost().isEmpty()
                  ? new InetSocketAddress(parsed.getPort())
                  : new InetSocketAddress(parsed.getHost(), parsed.getPort()),
              0);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(flag + " " + address + ": expected host:port, :port or 0");
    } catch (IOException e) {
      throw new IllegalStateException(flag + " " + address, e);
    }
    server.createContext("/", exchange -> answer(exchange, pages));
    server.setExecutor(tasks); // A caller that stalls must not hold up a probe.
    server.start();
  }

  /** Whether an address turns the endpoint off. */
  public static boolean isOff(String address) {
    return address.equals("0") || address.isEmpty();
  }

  private static void answer(HttpExchange exchange, Map<String, Supplier<Page>> pages)
      throws IOException {
    String path = exchange.getRequestURI().getPath();
    Page page = pages.getOrDefault(path, () -> new Page(404, "not found")).get();
    try (exchange) {
      byte[] body = page.text().getBytes(UTF_8);
      boolean head = exchange.getRequestMethod().equals("HEAD");
      exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
      exchange.sendResponseHeaders(page.status(), head ? -1 : body.length);
      if (!head) {
        exchange.getResponseBody().write(body);
      }
    }
  }

  @Override
  public void close() {
    if (server != null) {
      server.stop(0);
    }
    tasks.close();
  }
}

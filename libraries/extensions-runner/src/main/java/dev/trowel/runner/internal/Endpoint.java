package dev.trowel.runner.internal;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.trowel.core.reconcile.Tasks;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A small HTTP server for probes or metrics. */
final class Endpoint implements AutoCloseable {
  /** A plain-text answer. */
  record Page(int status, String text) {
    static Page probe(boolean passes) {
      return passes ? new Page(200, "ok") : new Page(500, "failed");
    }
  }

  private final Tasks tasks = new Tasks();
  private @Nullable HttpServer server;

  /** Listens on {@code host:port} or {@code :port}, unless the address turns the endpoint off. */
  Endpoint(String flag, String address, Map<String, Supplier<Page>> pages) {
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
      throw new UsageException(flag + " " + address + ": expected host:port, :port or 0");
    } catch (IOException e) {
      throw new IllegalStateException(flag + " " + address, e);
    }
    server.createContext(
        "/",
        exchange ->
            answer(
                exchange,
                pages
                    .getOrDefault(
                        exchange.getRequestURI().getPath(), () -> new Page(404, "not found"))
                    .get()));
    server.setExecutor(tasks); // A caller that stalls must not hold up a probe.
    server.start();
  }

  static boolean isOff(String address) {
    return address.equals("0") || address.isEmpty();
  }

  private static void answer(HttpExchange exchange, Page page) throws IOException {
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

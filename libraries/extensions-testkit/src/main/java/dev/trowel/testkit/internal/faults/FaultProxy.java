package dev.trowel.testkit.internal.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.http.Answer;
import dev.trowel.core.json.Json;
import dev.trowel.core.reconcile.Tasks;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Passes plain HTTP from loopback on to one API server, and carries out an injector's faults. */
public final class FaultProxy implements AutoCloseable {
  /** No client repeats a request that gets this, so a stopped process is quick to end. */
  private static final int DEAD = 499;

  static {
    // Otherwise each answer waits 40 ms for an acknowledgement of its headers.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  /** The API server, and a connection to it that has no credentials of its own. */
  public record Upstream(LocalApiServer server, String address, HttpClient anonymous) {}

  /** What the proxy asks its injector, and reports to it. */
  public record Hooks(
      Function<ApiRequest, Optional<Fault>> admit,
      BiConsumer<ApiRequest, String> forbidden,
      BiConsumer<ApiRequest, Optional<Fault>> carriedOut,
      Supplier<Predicate<ApiRequest>> heldWatches) {}

  private final Upstream target;
  private final Hooks injector;
  private final Tasks tasks = new Tasks();
  private final HttpServer server;
  private final Path kubeconfig;
  private final Set<ProxiedWatch> watches = ConcurrentHashMap.newKeySet();

  /** Paths of collections: all that were watched, those to list as of old, and those to replay. */
  private final Set<String> watched = ConcurrentHashMap.newKeySet();

  private final Set<String> outdated = ConcurrentHashMap.newKeySet();
  private final Set<String> replayed = ConcurrentHashMap.newKeySet();
  private volatile String oldVersion = "";

  public FaultProxy(Upstream target, Hooks injector, IntFunction<Path> kubeconfigForPort) {
    this.target = target;
    this.injector = injector;
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(tasks);
    server.createContext("/", this::handle);
    server.start();
    kubeconfig = kubeconfigForPort.apply(server.getAddress().getPort());
  }

  public Path kubeconfig() {
    return kubeconfig;
  }

  public String address() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public void disturbWatches(Fault fault) {
    watches.forEach(watch -> watch.disturb(fault));
  }

  public synchronized void holdWatches(Predicate<ApiRequest> which) {
    watches.forEach(watch -> watch.holdIf(which));
  }

  public boolean isLagging() {
    return !replayed.isEmpty() || watches.stream().anyMatch(ProxiedWatch::isLagging);
  }

  public void rememberView() {
    String list =
        ApiClient.of(target.server().client())
            .send("GET", "/api/v1/namespaces?limit=1", "application/json", null);
    oldVersion = Json.read(list, JsonNode.class).at("/metadata/resourceVersion").asText();
  }

  /** Only what is watched can be old. Any other read is one that Kubernetes promises is current. */
  public void goBack() {
    if (!oldVersion.isEmpty()) {
      outdated.addAll(watched);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    tasks.close();
  }

  /** An exception breaks the connection. */
  private void handle(HttpExchange exchange) throws IOException {
    ApiRequest request =
        new ApiRequest(
            exchange.getRequestMethod(),
            exchange.getRequestURI().toString(),
            new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    String collection = exchange.getRequestURI().getPath();
    ProxiedWatch watch =
        new ProxiedWatch(request, request.isWatch() && replayed.contains(collection));
    if (request.isWatch()) {
      open(watch);
      watched.add(collection);
      replayed.remove(collection);
    }
    try {
      Optional<Fault> fault = injector.admit().apply(request);
      int code = fault.map(FaultProxy::codeOf).orElse(0);
      if (code != 0) {
        refuse(exchange, code);
      } else if (fault.equals(Optional.of(Fault.LOSE_REQUEST))) {
        throw new IOException("the request is lost");
      } else if (fault.equals(Optional.of(Fault.HANG))) {
        new CountDownLatch(1).await();
      } else {
        relay(exchange, request, fault, watch);
      }
      exchange.close();
    } catch (InterruptedException e) {
      throw new IOException("the proxy is closed", e);
    } finally {
      watches.remove(watch);
    }
  }

  private synchronized void open(ProxiedWatch watch) {
    watches.add(watch);
    watch.holdIf(injector.heldWatches().get());
  }

  /** Zero if the server answers. */
  private static int codeOf(Fault fault) {
    return switch (fault) {
      case STOP_BEFORE, STOP_INTO_OLD_VIEW -> DEAD;
      case UNAUTHORIZED -> 401;
      case FORBIDDEN -> 403;
      case CONFLICT -> 409;
      case GONE -> 410;
      case INVALID -> 422;
      case TOO_MANY_REQUESTS -> 429;
      case SERVER_ERROR -> 500;
      case UNAVAILABLE -> 503;
      default -> 0;
    };
  }

  private void relay(
      HttpExchange exchange, ApiRequest request, Optional<Fault> fault, ProxiedWatch watch)
      throws IOException, InterruptedException {
    try (Answer answer = ask(exchange, request)) {
      exchange.getResponseHeaders().set("Content-Type", answer.header("Content-Type"));
      if (request.isWatch() && answer.code() == 200) {
        exchange.sendResponseHeaders(200, 0);
        exchange.getResponseBody().flush();
        tasks.execute(() -> watch.receive(answer));
        watch.forward(exchange.getResponseBody());
        return;
      }
      byte[] body = answer.readAllBytes();
      if (answer.code() == 403) {
        injector.forbidden().accept(request, new String(body, UTF_8));
      }
      injector.carriedOut().accept(request, fault);
      if (fault.equals(Optional.of(Fault.LOSE_RESPONSE))) {
        throw new IOException("the answer is lost");
      }
      if (fault.equals(Optional.of(Fault.STOP_AFTER))) {
        refuse(exchange, DEAD);
        return;
      }
      exchange.sendResponseHeaders(answer.code(), body.length);
      if (fault.equals(Optional.of(Fault.STALL_RESPONSE))) {
        exchange.getResponseBody().flush();
        new CountDownLatch(1).await();
      }
      exchange.getResponseBody().write(body);
    }
  }

  private Answer ask(HttpExchange exchange, ApiRequest request) throws IOException {
    String path = request.path();
    String collection = exchange.getRequestURI().getPath();
    // A list of one only asks whether the kind is served.
    String first = "\\?(limit=(?!1\\b)\\d+|resourceVersion=0)";
    if (path.matches(".*" + first + ".*") && outdated.remove(collection)) {
      replayed.add(collection);
      path = path.replaceFirst(first, "?resourceVersionMatch=Exact&resourceVersion=" + oldVersion);
    }
    var headers = exchange.getRequestHeaders();
    HttpClient http = target.anonymous();
    HttpRequest.Builder upstream =
        http.newHttpRequestBuilder()
            .uri(target.address() + path)
            .method(
                request.method(),
                headers.getFirst("Content-Type"),
                Strings.emptyToNull(request.body()));
    Stream.of("Authorization", "Accept", "User-Agent")
        .filter(headers::containsKey)
        .forEach(name -> upstream.header(name, headers.getFirst(name)));
    return new Answer(http, upstream.build(), Duration.ofHours(1));
  }

  private static void refuse(HttpExchange exchange, int code) throws IOException {
    byte[] status =
        Json.text(
                Json.object()
                    .put("apiVersion", "v1")
                    .put("kind", "Status")
                    .put("code", code)
                    .put("message", code == DEAD ? "the process is dead" : "an injected fault"))
            .getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    if (code == codeOf(Fault.TOO_MANY_REQUESTS)) {
      exchange.getResponseHeaders().set("Retry-After", "1");
    }
    exchange.sendResponseHeaders(code, status.length);
    exchange.getResponseBody().write(status);
  }
}

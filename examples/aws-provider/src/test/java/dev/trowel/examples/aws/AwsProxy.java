package dev.trowel.examples.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stands between the provider and the simulator, and gives answers that only AWS would. */
final class AwsProxy implements AutoCloseable {
  private static final Pattern ACTION = Pattern.compile("(?:^|&)Action=(\\w+)");
  private static final Pattern NEW_DHCP_OPTIONS =
      Pattern.compile("(?s)<CreateDhcpOptionsResponse.*?(dopt-\\w+)");
  private static final Set<String> OWN_HEADERS =
      Set.of("host", "content-length", "connection", "expect", "transfer-encoding");
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  static {
    // Otherwise each answer waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  /** The action of a call to S3 or Route 53 is its method and URL. */
  record Call(String action, String body, String authorization) {
    boolean isWrite() {
      return !action.matches("(Describe|Get|List|GET ).*");
    }
  }

  record Answer(int status, String body) {
    /** As EC2 words it. */
    static Answer error(int status, String code, String message) {
      return new Answer(
          status,
          "<Response><Errors><Error><Code>%s</Code><Message>%s</Message></Error></Errors><RequestID>1</RequestID></Response>"
              .formatted(code, message));
    }

    Answer replacing(String regex, String replacement) {
      return new Answer(status, body.replaceAll(regex, replacement));
    }
  }

  interface Rule {
    /** Null cuts the connection. */
    Answer answer(Call call, Callable<Answer> simulator) throws Exception;
  }

  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final URI target = Moto.url();
  private final HttpServer server;
  private volatile Rule rule;

  AwsProxy() {
    heal();
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  Aws aws() {
    return Moto.at(URI.create("http://127.0.0.1:" + server.getAddress().getPort()));
  }

  void heal() {
    on("", null);
  }

  /** Forgets the calls so far, and from now on answers those whose action matches by a rule. */
  void on(String actions, Rule answering) {
    calls.clear();
    rule =
        (call, simulator) ->
            call.action().matches(actions) ? answering.answer(call, simulator) : simulator.call();
  }

  /** The write with this number takes effect, but neither its answer nor any later call passes. */
  void crashAfterWrite(int number) {
    AtomicInteger left = new AtomicInteger(number);
    on(
        ".*",
        (call, simulator) -> {
          synchronized (left) {
            if (left.get() == 0) {
              return null;
            }
            Answer answer = simulator.call();
            return call.isWrite() && left.decrementAndGet() == 0 ? null : answer;
          }
        });
  }

  List<Call> calls() {
    return List.copyOf(calls);
  }

  List<String> writes() {
    return calls.stream().filter(Call::isWrite).map(Call::action).toList();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      String text = new String(body, UTF_8);
      Matcher action = ACTION.matcher(text);
      Call call =
          new Call(
              action.find()
                  ? action.group(1)
                  : exchange.getRequestMethod() + " " + exchange.getRequestURI(),
              text,
              requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), ""));
      calls.add(call);
      Answer answer = rule.answer(call, () -> forward(exchange, body));
      if (answer != null) {
        byte[] bytes = answer.body().getBytes(UTF_8);
        exchange.sendResponseHeaders(answer.status(), bytes.length == 0 ? -1 : bytes.length);
        exchange.getResponseBody().write(bytes);
      }
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  private Answer forward(HttpExchange exchange, byte[] body)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(target.resolve(exchange.getRequestURI()))
            .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body));
    exchange
        .getRequestHeaders()
        .forEach(
            (name, values) -> {
              if (!OWN_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
                request.header(name, values.get(0));
              }
            });
    HttpResponse<String> response =
        CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
    Matcher options = NEW_DHCP_OPTIONS.matcher(response.body());
    if (options.find()) {
      // AWS applies the request's tags at once, which the simulator does not do for this kind.
      String tagging =
          "Action=CreateTags&ResourceId.1="
              + options.group(1)
              + "&"
              + new String(body, UTF_8)
                  .replace("Action=CreateDhcpOptions&", "")
                  .replace("TagSpecification.1.Tag.", "Tag.");
      CLIENT.send(
          request.POST(HttpRequest.BodyPublishers.ofString(tagging)).build(),
          HttpResponse.BodyHandlers.discarding());
    }
    return new Answer(response.statusCode(), response.body());
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}

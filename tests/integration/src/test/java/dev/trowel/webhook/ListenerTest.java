package dev.trowel.webhook;

import static dev.trowel.webhook.ReviewJson.creating;
import static dev.trowel.webhook.ReviewJson.json;
import static dev.trowel.webhook.ReviewJson.responseIn;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import com.google.common.reflect.Reflection;
import dev.trowel.components.secrets.CaSpec;
import dev.trowel.components.secrets.CertificateSpec;
import dev.trowel.components.secrets.SecretsManager;
import dev.trowel.components.secrets.SignedCertificate;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.internal.shared.metrics.Meters;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.reconcile.Tasks;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import dev.trowel.webhook.internal.https.HttpsListener;
import dev.trowel.webhook.internal.https.MemoryBudget;
import dev.trowel.webhook.internal.https.Response;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

@WithSeed
class ListenerTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final InetSocketAddress ANY_PORT = new InetSocketAddress(LOOPBACK, 0);
  private static final Webhook PASSING =
      Webhooks.mutating("pass", ConfigMap.class, (map, old) -> {});
  private static final Webhook ASKING =
      Webhooks.mutating(
          "ask",
          ConfigMap.class,
          (map, old, context) -> {
            throw new IOException("in " + context.cluster().name());
          });

  private static SignedCertificate first;
  private static SignedCertificate second;
  private static SSLContext trusting;

  private HttpsListener listener;

  @BeforeAll
  static void issueCertificates() throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(2048);
    KeyPair keys = generator.generateKeyPair();
    SecretsManager secrets = SecretsManager.inMemory().keys(() -> keys).open();
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setCertificateEntry("ca", secrets.ca(CaSpec.named("ca")).certificate());
    first = secrets.certificate(CertificateSpec.server("first", "ca"));
    second = secrets.certificate(CertificateSpec.server("second", "ca"));
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    trusting = SSLContext.getInstance("TLS");
    trusting.init(null, trust.getTrustManagers(), null);
  }

  @Test
  void aConnectionOutlivesBadRequestsAndAChangeOfCertificate(TestSeed seed) throws Exception {
    RunningControllers running = serve(seed, PASSING);
    String review = review("n");
    try (SSLSocket early = connect(listener.port())) {
      assertThat(post(early, "/pass?timeout=10s", review))
          .startsWith("200")
          .contains("\"allowed\":true");
      assertThat(post(early, "/other", review)).startsWith("404");
      assertThat(
              send(
                  early,
                  "POST /pass HTTP/1.1\r\nContent-Length: "
                      + review.length()
                      + "\r\n\r\n"
                      + review))
          .startsWith("200")
          .contains("u-1", "\"code\":400", "must be application/json");

      listener.use(second);

      assertThat(
              send(
                  early,
                  "POST /pass HTTP/1.1\r\ncontent-type: application/json; charset=utf-8\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{\r\n%x\r\n%s\r\n0\r\n\r\n"
                      .formatted(review.length() - 1, review.substring(1))))
          .contains("\"allowed\":true");
      assertThat(early.getSession().getPeerCertificates()[0]).isEqualTo(first.chain().get(0));
      try (SSLSocket late = connect(listener.port())) {
        assertThat(late.getSession().getPeerCertificates()[0]).isEqualTo(second.chain().get(0));
      }
      running.close();
      assertDropped(early);
    }
    assertThatIOException().isThrownBy(() -> new Socket(LOOPBACK, listener.port()).close());
    await()
        .until(
            () ->
                Thread.getAllStackTraces().values().stream()
                    .flatMap(Arrays::stream)
                    .noneMatch(
                        frame -> frame.getClassName().startsWith(HttpsListener.class.getName())));
  }

  @Test
  void whatIsTooLargeOrNoHttpIsRefusedBeforeItsEnd(TestSeed seed) throws Exception {
    serve(seed, PASSING);
    String start = "POST /pass HTTP/1.1\r\n";

    assertThat(sendAlone(start + "Content-Length: 7340033\r\n\r\n"))
        .contains("\"code\":413", "7 MiB");
    assertThat(sendAlone(start + "Content-Length: 8000000\r\n\r\n" + " ".repeat(8_000_000)))
        .contains("\"code\":413");
    assertThat(
            sendAlone(
                start + "Transfer-Encoding: chunked\r\n\r\n800000\r\n" + " ".repeat(0x700001)))
        .contains("\"code\":413");
    assertThat(sendAlone(start + "A: " + "a".repeat(40_000)))
        .isEqualTo("400 the headers exceed the limit of 64 lines of 8 KiB");
    assertThat(sendAlone(start + "Content-Length: 1\r\nContent-Length: 2\r\n\r\n"))
        .isEqualTo("400 the request is malformed");
    assertThat(sendAlone("hunter22\r\n")).isEqualTo("400 the request is malformed");
  }

  @Test
  void aMutatorThatHangsIsInterruptedAndFailsAlone(TestSeed seed) throws Exception {
    CountDownLatch entered = new CountDownLatch(1);
    CountDownLatch left = new CountDownLatch(1);
    Webhook hanging =
        Webhooks.mutating(
            "hang",
            ConfigMap.class,
            (map, old) -> {
              entered.countDown();
              try {
                new CountDownLatch(1).await();
              } finally {
                left.countDown();
              }
            });
    serve(seed, PASSING, hanging.withTimeout(Duration.ofSeconds(2)));
    try (Tasks tasks = new Tasks();
        SSLSocket stuck = connect(listener.port());
        SSLSocket other = connect(listener.port())) {
      assertThat(post(other, "/pass", review("n"))).contains("\"allowed\":true");
      Future<String> answer = tasks.submit(() -> post(stuck, "/hang", review("n")));
      entered.await();

      assertThat(post(other, "/pass", review("n"))).contains("\"allowed\":true");
      assertThat(answer.get()).isEqualTo("500 the webhook hang gave no answer within 1800 ms");
      left.await();
    }
  }

  @Test
  void clientsThatStallAreDroppedAndIdleOnesAreKept() throws Exception {
    try (Tasks tasks = new Tasks();
        HttpsListener https = echo(tasks, Duration.ofSeconds(2), 10);
        SSLSocket idle = connect(https.port());
        Socket inHandshake = new Socket(LOOPBACK, https.port());
        SSLSocket inHeaders = connect(https.port());
        SSLSocket inBody = connect(https.port())) {
      inHeaders.getOutputStream().write("POST / HT".getBytes(UTF_8));
      inBody
          .getOutputStream()
          .write("POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\n{".getBytes(UTF_8));
      assertThat(post(idle, "/", "one")).isEqualTo("200 one");

      assertDropped(inHandshake);
      assertDropped(inHeaders);
      assertDropped(inBody);
      assertThat(post(idle, "/", "two")).isEqualTo("200 two");
    }
  }

  @Test
  void aBodyIsNotReadWhileOthersTakeTheMemory() throws Exception {
    MemoryBudget bodies = new MemoryBudget(100);
    try (Tasks tasks = new Tasks();
        HttpsListener https =
            new HttpsListener(
                ANY_PORT,
                tasks,
                new HttpsListener.Limits(100, bodies, Duration.ofSeconds(2), 10),
                request -> Response.json(request.state() + " " + request.body().length))) {
      https.use(first);
      assertThat(bodies.take(50, Duration.ZERO)).isTrue();
      try (SSLSocket socket = connect(https.port())) {
        assertThat(post(socket, "/", "a".repeat(50))).isEqualTo("200 READ 50");
        assertThat(post(socket, "/", "a".repeat(50))).isEqualTo("200 READ 50");
        assertThat(post(socket, "/", "a".repeat(51))).isEqualTo("200 NO_ROOM 0");
      }
    }
  }

  @Test
  void aNewClientDisplacesTheOneThatHasWaitedLongest() throws Exception {
    try (Tasks tasks = new Tasks();
        HttpsListener https = echo(tasks, Duration.ofMinutes(10), 1);
        Socket silent = new Socket(LOOPBACK, https.port());
        SSLSocket next = connect(https.port())) {
      assertThat(post(next, "/", "one")).isEqualTo("200 one");
      assertDropped(silent);
    }
  }

  @Test
  void clustersAreWatchedOnlyOnceOneIsAskedFor(TestSeed seed) throws Exception {
    serve(seed, PASSING, ASKING);
    try (SSLSocket socket = connect(listener.port())) {
      assertThat(post(socket, "/pass", review(seed.namespace()))).contains("\"allowed\":true");
      assertThat(clusterRequests(seed)).isEmpty();

      assertThat(messageOf(socket, "/ask", seed.namespace())).isEqualTo("in " + seed.namespace());
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> clusterRequests(seed).stream().anyMatch(ApiRequest::isWatch));
      List<ApiRequest> before = clusterRequests(seed);

      assertThat(messageOf(socket, "/ask", seed.namespace())).isEqualTo("in " + seed.namespace());
      assertThat(clusterRequests(seed)).isEqualTo(before);
      String fresh = seed.anotherShoot().namespace();
      assertThat(messageOf(socket, "/ask", fresh)).isEqualTo("in " + fresh);
      assertThat(messageOf(socket, "/ask", "garden"))
          .isEqualTo("could not get cluster for namespace 'garden': not found");
    }
  }

  @Test
  void aShootIsKnownByAnyAddressOfItsApiServer(TestSeed seed) throws Exception {
    serve(
        seed,
        ASKING.withTarget(Webhook.Target.SHOOT).withFailurePolicy(Webhook.FailurePolicy.FAIL));
    ApiClient api = ApiClient.of(seed.client());
    String pods = "/api/v1/namespaces/" + seed.namespace() + "/pods";
    String address = InetAddresses.toAddrString(LOOPBACK);
    String other = address.contains(":") ? "192.0.2.1" : "2001:db8::1";
    try (SSLSocket socket = connect(listener.port())) {
      assertThat(messageOf(socket, "/ask", "kube-system"))
          .isEqualTo(
              "could not add additional values to context: could not find shoot namespace for"
                  + " webhook request from remote address "
                  + address);

      api.send(
          "POST",
          pods,
          "application/json",
          json("{'metadata':{'name':'api','labels':{'app':'kubernetes','role':'apiserver'}},'spec':{'containers':[{'name':'c','image':'i'}]}}")
              .toString());
      try {
        api.send(
            "PATCH",
            pods + "/api/status",
            "application/merge-patch+json",
            json("{'status':{'podIP':'%s','podIPs':[{'ip':'%s'},{'ip':'%s'}]}}"
                    .formatted(other, other, address))
                .toString());

        assertThat(messageOf(socket, "/ask", "kube-system")).isEqualTo("in " + seed.namespace());
      } finally {
        api.send("DELETE", pods + "/api", "application/json", null);
      }
    }
  }

  @Test
  void metricsHaveTheNamesAndLabelsOfControllerRuntime(TestSeed seed) throws Exception {
    Map<String, Double> series = new ConcurrentHashMap<>();
    Meters meters =
        new Meters() {
          @Override
          public void count(String name, Map<String, String> labels, double amount) {
            series.merge(name + new TreeMap<>(labels), amount, Double::sum);
          }

          @Override
          public void observe(String name, Map<String, String> labels, Duration took) {
            count(name, labels, 1);
          }
        };
    List<Consumer<Setup.Gauges>> reporters = new ArrayList<>();
    UnaryOperator<Setup> metered =
        replica ->
            Reflection.newProxy(
                Setup.class,
                (proxy, method, arguments) ->
                    switch (method.getName()) {
                      case "meters" -> meters;
                      case "export" -> {
                        @SuppressWarnings("unchecked") // That is the method's parameter.
                        Consumer<Setup.Gauges> reporter = (Consumer<Setup.Gauges>) arguments[0];
                        yield reporters.add(reporter);
                      }
                      default -> method.invoke(replica, arguments);
                    });
    serve(
        seed,
        metered,
        Webhooks.mutating(
            "m", ConfigMap.class, (map, old) -> reporters.get(0).accept(meters::count)));

    try (Socket socket = connect(listener.port())) {
      post(socket, "/m", review("n"));
      post(socket, "/unknown", review("n"));
    }

    assertThat(series)
        .isEqualTo(
            Map.of(
                "controller_runtime_webhook_requests_total{code=200, webhook=/m}", 1.0,
                "controller_runtime_webhook_requests_total{code=500, webhook=/m}", 0.0,
                "controller_runtime_webhook_requests_in_flight{webhook=/m}", 1.0,
                "controller_runtime_webhook_latency_seconds{webhook=/m}", 1.0));
  }

  private RunningControllers serve(TestSeed seed, Webhook... webhooks) {
    return serve(seed, replica -> replica, webhooks);
  }

  private RunningControllers serve(TestSeed seed, UnaryOperator<Setup> wrap, Webhook... webhooks) {
    return seed.start(
        new Controller() {
          @Override
          public String name() {
            return "listener";
          }

          @Override
          public List<Class<? extends HasMetadata>> kinds() {
            return List.of();
          }

          @Override
          public void install(Setup setup) {}

          @Override
          public void serve(Setup replica) {
            Setup setup = wrap.apply(replica);
            listener =
                new Endpoints(
                        setup, RemoteCaller.byAddress(setup, replica.client()), List.of(webhooks))
                    .listen(setup, ANY_PORT);
            listener.use(first);
          }
        });
  }

  private static HttpsListener echo(Tasks tasks, Duration patience, int connections)
      throws IOException {
    HttpsListener https =
        new HttpsListener(
            ANY_PORT,
            tasks,
            new HttpsListener.Limits(100, new MemoryBudget(100), patience, connections),
            request -> Response.json(new String(request.body(), UTF_8)));
    https.use(first);
    return https;
  }

  private static List<ApiRequest> clusterRequests(TestSeed seed) {
    return seed.requests().stream().filter(each -> each.path().contains("/clusters")).toList();
  }

  private static String review(String namespace) {
    return creating(
            json(
                "{'apiVersion':'v1','kind':'ConfigMap','metadata':{'namespace':'"
                    + namespace
                    + "'}}"))
        .toString();
  }

  private static SSLSocket connect(int port) throws IOException {
    SSLSocket socket = (SSLSocket) trusting.getSocketFactory().createSocket(LOOPBACK, port);
    socket.setSoTimeout(60_000);
    socket.startHandshake();
    return socket;
  }

  private static void assertDropped(Socket socket) throws IOException {
    socket.setSoTimeout(60_000);
    try {
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    } catch (SocketException | SSLException reset) {
      // As good as an orderly end. A timeout is neither of these.
    }
  }

  private static String messageOf(Socket socket, String path, String namespace) throws IOException {
    return responseIn(post(socket, path, review(namespace)).substring(4))
        .at("/status/message")
        .asText();
  }

  private static String post(Socket socket, String path, String body) throws IOException {
    return send(
        socket,
        "POST %s HTTP/1.1\r\nContent-Type: application/json\r\nContent-Length: %s\r\n\r\n%s"
            .formatted(path, body.length(), body));
  }

  private String sendAlone(String request) throws IOException {
    try (Socket socket = connect(listener.port())) {
      return send(socket, request);
    }
  }

  /** The answer's status and body. */
  private static String send(Socket socket, String request) throws IOException {
    socket.getOutputStream().write(request.getBytes(UTF_8));
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      int next = socket.getInputStream().read();
      if (next < 0) {
        throw new EOFException();
      }
      head.append((char) next);
    }
    List<String> words = Splitter.onPattern("\\s+").splitToList(head);
    int length = Integer.parseInt(words.get(words.indexOf("Content-Length:") + 1));
    return words.get(1) + " " + new String(socket.getInputStream().readNBytes(length), UTF_8);
  }
}

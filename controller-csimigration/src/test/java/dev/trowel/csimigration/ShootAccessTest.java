package dev.trowel.csimigration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.internal.client.Api;
import dev.trowel.core.shoot.ShootClients;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShootAccessTest extends TwoClusters {
  @Test
  void nodesArePagedAndAnExpiredListStartsAgain() {
    IntStream.range(0, 510)
        .parallel()
        .forEach(i -> createNode("n%03d".formatted(i), i == 505 ? "v1.17.0" : "v1.18.0"));
    List<String> lists = new ArrayList<>();

    try (KubernetesClient client =
        intercepting(
            request -> {
              lists.add(request.uri().getQuery().replaceAll("continue=.*", "continue"));
              if (lists.size() == 2) {
                throw new KubernetesClientException("expired", 410, null);
              }
            })) {
      ShootStorage storage = new ShootStorage(new Api(client));
      assertThat(storage.oldNode("1.18")).contains("n505");
      assertThat(storage.oldNode("1.19")).contains("n000");
    }

    assertThat(lists)
        .containsExactly(
            "limit=500", "limit=500&continue", "limit=500", "limit=500&continue", "limit=500");
  }

  @Test
  void aSuccessorThatAppearsAfterTheListingIsNotDeleted() {
    try (KubernetesClient client =
        intercepting(
            request -> {
              if (request.method().equals("DELETE")) {
                shootApi.send("DELETE", CLASSES + "/default", "application/json", null);
                createClass("default", "csi");
              }
            })) {
      assertThat(
              new ShootStorage(new Api(client)).deleteLegacy(Map.of("default", "legacy"), () -> {}))
          .isEmpty();
    }

    assertThat(classes()).contains("default");
  }

  @Test
  void aShootThatNeverAnswersHoldsUpNoOther() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      storeKubeconfig(
          Files.readString(SHOOT.get().kubeconfig())
              .replaceAll("127.0.0.1:\\d+", "127.0.0.1:" + silent.getLocalPort()));
      seed.start(builder().workers(2).build());

      try (java.net.Socket waiting = silent.accept()) {
        settle();
        assertThat(logs).noneMatch(line -> line.contains("The pass failed"));
      }
    }
  }

  @Test
  void fiveHundredClientsOfWhichHalfFailLeaveNoThreadOrSocketBehind() throws Exception {
    ShootClients clients = ShootClients.using(seed.client());
    String kubeconfig = Files.readString(SHOOT.get().kubeconfig());
    AtomicInteger refused = new AtomicInteger();
    Runnable passes =
        () ->
            IntStream.range(0, 250)
                .parallel()
                .forEach(
                    i -> {
                      try (KubernetesClient client = clients.open(seed.namespace())) {
                        new ShootStorage(Api.withoutRepeats(client)).oldNode("1.18");
                      } catch (KubernetesClientException e) {
                        refused.incrementAndGet();
                      }
                    });
    var system =
        (com.sun.management.UnixOperatingSystemMXBean)
            java.lang.management.ManagementFactory.getOperatingSystemMXBean();
    int threads = Thread.getAllStackTraces().size();
    long files = system.getOpenFileDescriptorCount();

    passes.run();
    storeKubeconfig(kubeconfig.replaceAll("token: \".*\"", "token: wrong"));
    passes.run();

    assertThat(refused).hasValue(250);
    await()
        .pollInterval(Duration.ofMillis(500))
        .untilAsserted(
            () -> {
              System
                  .gc(); // On Java 17 the JDK's HTTP client keeps one thread and its sockets until
              // it is collected.
              assertThat(Thread.getAllStackTraces()).hasSizeLessThan(threads + 20);
              assertThat(system.getOpenFileDescriptorCount()).isLessThan(files + 20);
            });
  }

  private static KubernetesClient intercepting(Consumer<HttpRequest> hook) {
    return SHOOT
        .get()
        .newClient(
            new Interceptor() {
              @Override
              public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
                hook.accept(request);
              }
            });
  }
}

package dev.trowel.csimigration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.shoot.ShootClients;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ShootAccessTest extends TwoClusters {
  @Test
  void nodesArePagedAndAnExpiredListStartsAgain() {
    IntStream.range(0, 510)
        .parallel()
        .forEach(i -> createNode("n%03d".formatted(i), i == 505 ? "v1.17.0" : "v1.18.0"));
    seed.faults().injectAt(2, Fault.GONE, request -> true);
    try (KubernetesClient client = seed.faults().newClient(SHOOT.get())) {
      ShootStorage storage = new ShootStorage(ApiClient.of(client));
      assertThat(storage.oldNode("1.18")).contains("n505");
      assertThat(storage.oldNode("1.19")).contains("n000");
    }

    assertThat(seed.requests())
        .extracting(request -> request.path().replaceAll(".*\\?|(?<=continue)=.*", ""))
        .containsExactly(
            "limit=500", "limit=500&continue", "limit=500", "limit=500&continue", "limit=500");
  }

  @Test
  @Tag("slow")
  void aSuccessorThatAppearsAfterTheListingIsNotDeleted() {
    seed.faults()
        .beforeNext(
            ApiRequest::isWrite,
            () -> {
              shootApi.send("DELETE", CLASSES + "/default", "application/json", null);
              createClass("default", "csi");
            });
    try (KubernetesClient client = seed.faults().newClient(SHOOT.get())) {
      assertThat(new ShootStorage(ApiClient.of(client)).deleteLegacy(Map.of("default", "legacy")))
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
        assertThat(logs).noneMatch(line -> line.contains("The reconcile failed"));
      }
    }
  }

  @Test
  @Tag("slow")
  void fiveHundredClientsOfWhichHalfFailLeaveNoThreadOrSocketBehind() throws Exception {
    ShootClients clients = ShootClients.using(seed.client());
    String kubeconfig = Files.readString(SHOOT.get().kubeconfig());
    AtomicInteger refused = new AtomicInteger();
    Runnable passes =
        () ->
            IntStream.range(0, 250)
                .forEach(
                    i -> {
                      try (KubernetesClient client = clients.open(seed.namespace())) {
                        new ShootStorage(ApiClient.of(client).withoutRepeats()).oldNode("1.18");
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
              // On Java 17 an HTTP client keeps a thread and its sockets until it is collected.
              System.gc();
              assertThat(Thread.getAllStackTraces()).hasSizeLessThan(threads + 20);
              assertThat(system.getOpenFileDescriptorCount()).isLessThan(files + 20);
            });
  }
}

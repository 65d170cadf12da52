package dev.trowel.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.model.OperationType;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.FaultSweep;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import dev.trowel.testkit.internal.ChildJvm;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What happens to whole processes. With {@code -Dtrowel.faults=all} they are killed more often. */
@WithSeed
@Tag("slow")
class OutagesTest {
  private static final String SPEC = "{type: sample, region: slow}";

  @TempDir Path directory;
  private TestSeed seed;

  @BeforeEach
  void installCrds(TestSeed given) {
    Awaitility.setDefaultTimeout(Duration.ofMinutes(2));
    seed = given;
    seed.setTimeout(Duration.ofSeconds(60));
    seed.install(Infrastructure.class);
  }

  @Test
  void killsInTheMiddleOfManyRequestsLoseNone() throws Exception {
    int kills = FaultSweep.isFull() ? 20 : 2;
    Map<Gardenlet, Infrastructure> objects = new LinkedHashMap<>();
    for (int i = 0; i < kills * 25 / 2; i++) {
      Gardenlet shoot = seed.anotherShoot();
      objects.put(shoot, shoot.create(Infrastructure.class, SPEC));
    }
    try (ChildJvm provider = start()) {
      objects.forEach((shoot, object) -> shoot.awaitSucceeded(object, OperationType.CREATE));
    }
    objects.forEach((shoot, object) -> shoot.requestReconcile(object, "providerConfig: {a: b}"));

    Random random = new Random(1);
    for (int kill = 0; kill < kills; kill++) {
      CompletableFuture<ChildJvm> provider = new CompletableFuture<>();
      AtomicInteger left = new AtomicInteger(5 + random.nextInt(25));
      seed.faults()
          .beforeRequest(
              request -> {
                if (request.isWrite() && left.decrementAndGet() == 0) {
                  provider.join().close();
                }
              });
      try (ChildJvm started =
          start("--kubeconfig=" + seed.faults().kubeconfig(LocalApiServer.shared()))) {
        provider.complete(started);
        assertThat(started.awaitExit()).as("killed by signal 9").isEqualTo(128 + 9);
      }
    }

    try (ChildJvm provider = start()) {
      objects.forEach(
          (shoot, object) ->
              assertThat(shoot.awaitSucceeded(object, OperationType.RECONCILE).observedGeneration())
                  .isEqualTo(2));
    }
  }

  @Test
  void aRotatedTokenIsPickedUpByRequestsAndWatches() throws Exception {

    Path token = Files.writeString(directory.resolve("token"), tokenOf("first"));
    Path kubeconfig =
        Files.writeString(
            directory.resolve("kubeconfig"),
            Files.readString(seed.faults().kubeconfig(LocalApiServer.shared()))
                .replaceAll("token: \".*\"", "tokenFile: token"));

    try (ChildJvm provider = start("--kubeconfig=" + kubeconfig)) {
      Infrastructure object =
          seed.awaitSucceeded(seed.create(Infrastructure.class, SPEC), OperationType.CREATE);
      Files.writeString(token, tokenOf("second"));
      seed.client().rbac().clusterRoleBindings().withName(seed.namespace() + "-first").delete();
      seed.faults().disturbWatches(Fault.EXPIRE_WATCHES);

      seed.deleteAndAwaitGone(object);
    }
  }

  @Test
  void aStandbyTakesOverWithinTwentySecondsOfAKillAndFinishesTheCall() throws Exception {
    String[] flags = {"--leader-election=true", "--leader-election-namespace=" + seed.namespace()};
    try (ChildJvm leader = start(flags)) {
      Infrastructure object = seed.create(Infrastructure.class, "{type: sample, region: blocks}");
      seed.await(object, "start", now -> !now.finalizers().isEmpty());
      try (ChildJvm standby = start(flags)) {
        await().until(() -> standby.lines().toString().contains("Started provider-sample"));
        seed.updateSpec(object, "region: slow");
        // Just after a renewal, so that the whole Lease has to run out.
        var lease =
            seed.client()
                .leases()
                .inNamespace(seed.namespace())
                .withName("provider-sample-leader-election");
        String version = lease.get().getMetadata().getResourceVersion();
        await().until(() -> !lease.get().getMetadata().getResourceVersion().equals(version));

        leader.close();
        long killed = System.nanoTime();

        seed.awaitSucceeded(object, OperationType.CREATE);
        Duration took = Duration.ofNanos(System.nanoTime() - killed);
        System.out.println("The standby answered " + took.toMillis() + " ms after the kill");
        assertThat(took).isLessThan(Duration.ofSeconds(20));
      }
    }
  }

  @Test
  void aServerThatIsAwayForAMinuteFailsTheProbeAndIsThenServedAgain() throws Exception {
    int port = ChildJvm.freePort();
    try (ChildJvm provider = start("--health-bind-address=127.0.0.1:" + port)) {
      Infrastructure object =
          seed.awaitSucceeded(seed.create(Infrastructure.class, SPEC), OperationType.CREATE);

      LocalApiServer.shared()
          .restart(() -> await().during(Duration.ofSeconds(40)).until(() -> health(port) == 500));

      seed.deleteAndAwaitGone(object);
      await().until(() -> health(port) == 200);
    }
  }

  @Test
  void watchesThatStayOpenAndSilentFailTheProbe() throws Exception {
    int port = ChildJvm.freePort();
    try (ChildJvm provider =
        start(
            "--health-bind-address=127.0.0.1:" + port,
            "--kubeconfig=" + seed.faults().kubeconfig(LocalApiServer.shared()))) {
      Infrastructure object =
          seed.awaitSucceeded(seed.create(Infrastructure.class, SPEC), OperationType.CREATE);

      seed.faults().inject(Fault.FREEZE_WATCHES, ApiRequest::isWatch);
      seed.faults().disturbWatches(Fault.FREEZE_WATCHES);
      seed.setTimeout(Duration.ofSeconds(80));

      seed.deleteAndAwaitGone(object);
      await().until(() -> health(port) == 500);
    }
  }

  private String tokenOf(String account) throws IOException {
    seed.client()
        .resourceList(
            """
            apiVersion: v1
            kind: ServiceAccount
            metadata: {name: %2$s, namespace: %1$s}
            ---
            apiVersion: rbac.authorization.k8s.io/v1
            kind: ClusterRoleBinding
            metadata: {name: %1$s-%2$s}
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
            subjects: [{kind: ServiceAccount, name: %2$s, namespace: %1$s}]
            """
                .formatted(seed.namespace(), account))
        .create();
    return Config.fromKubeconfig(
            LocalApiServer.shared().kubeconfigFor(seed.namespace(), account).toFile())
        .getAutoOAuthToken();
  }

  private ChildJvm start(String... flags) throws IOException {
    return SampleProvider.start(directory, flags);
  }

  private static int health(int port) throws IOException {
    var connection =
        (HttpURLConnection)
            URI.create("http://127.0.0.1:" + port + "/healthz").toURL().openConnection();
    try {
      return connection.getResponseCode();
    } finally {
      connection.disconnect();
    }
  }
}

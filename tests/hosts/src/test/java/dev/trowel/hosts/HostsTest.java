package dev.trowel.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.model.OperationType;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Two replicas of each example host, as processes, with what Trowel's chart renders for them. */
@WithSeed
class HostsTest {
  private static final String SPEC = "{type: acme, region: north}";
  private static final Duration RECOVERY = Duration.ofSeconds(10);
  private static final String SUCCESSES =
      "controller_runtime_reconcile_total\\{controller=\"infrastructure\",result=\"success\",?} ";

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  private TestSeed seed;

  @BeforeEach
  void prepare(TestSeed given) {
    Awaitility.setDefaultTimeout(Duration.ofMinutes(4));
    seed = given;
    seed.setTimeout(Duration.ofMinutes(1));
    seed.install(Infrastructure.class);
    seed.labelNamespace(Map.of("shoot.gardener.cloud/provider", "acme"));
  }

  @ParameterizedTest
  @EnumSource
  void isAWholeExtension(Host host) throws Exception {
    try (Release release = new Release(directory);
        Replica first = host.start(directory.resolve("first"), release, release.kubeconfig())) {
      first.awaitReady();
      sendsTheHeartbeat(first);
      reconcilesAndChecks(first);
      answersTheWebhook();
      recoversFromARestart(host);

      // The second replica's requests pass the fault injector.
      Path disturbed = seed.faults().kubeconfig(LocalApiServer.shared());
      try (Replica second = host.start(directory.resolve("second"), release, disturbed)) {
        second.awaitReady();
        onlyTheLeaderActs(first, second);
        handsOver(first, second);
        recoversFromA500OnAList(host);
        second.terminate();
        assertThat(first.log() + second.log()).doesNotContain("NoClassDefFound", "NoSuchMethod");
      }
    }
  }

  private void sendsTheHeartbeat(Replica leader) {
    var heartbeat =
        seed.client()
            .leases()
            .inNamespace(Release.NAMESPACE)
            .withName("gardener-extension-heartbeat");
    leader.await(() -> heartbeat.get() != null);
    assertThat(heartbeat.get().getSpec().getHolderIdentity()).isEqualTo("provider-acme");
    leader.awaitReady(); // As the leader, it has registered its webhook by then.
  }

  private void reconcilesAndChecks(Replica leader) {
    Infrastructure created = create(seed);
    assertThat(leader.networks()).containsExactly(seed.namespace());
    seed.await(
        created,
        "be healthy",
        now -> now.conditions().stream().anyMatch(it -> it.status().equals(ConditionStatus.TRUE)));
    await().untilAsserted(() -> assertThat(leader.metrics()).containsPattern(SUCCESSES + "[1-9]"));
    seed.deleteAndAwaitGone(created);
    assertThat(leader.networks()).isEmpty();
  }

  private void answersTheWebhook() {
    assertThatThrownBy(() -> seed.create(Infrastructure.class, "{type: acme, region: atlantis}"))
        .hasMessageContainingAll("spec.region", "Unsupported value", "atlantis");
  }

  private void recoversFromARestart(Host host) {
    Gardenlet shoot = seed.anotherShoot();
    LocalApiServer.shared().restart(() -> {});
    servesInTime(shoot, host + ", after a restart of the API server");
  }

  private void onlyTheLeaderActs(Replica leader, Replica standby) {
    Gardenlet shoot = seed.anotherShoot();
    create(shoot);
    assertThat(leader.networks()).contains(shoot.namespace());
    assertThat(standby.networks()).isEmpty();
    assertThat(standby.metrics()).containsPattern(SUCCESSES + "0");
    assertThat(seed.requests()).noneMatch(request -> request.path().contains("/infrastructures/"));
  }

  private void handsOver(Replica leader, Replica standby) throws Exception {
    leader.terminate();
    assertThat(leader.log()).contains("The Lease is released");
    Gardenlet shoot = seed.anotherShoot();
    create(shoot);
    assertThat(standby.networks()).containsExactly(shoot.namespace());
  }

  private void recoversFromA500OnAList(Host host) {
    Gardenlet shoot = seed.anotherShoot();
    AtomicBoolean refused = new AtomicBoolean();
    seed.faults()
        .inject(
            Fault.SERVER_ERROR,
            request ->
                request.path().contains("/infrastructures?limit=") && !refused.getAndSet(true));
    seed.faults().disturbWatches(Fault.EXPIRE_WATCHES);
    await().untilTrue(refused);
    servesInTime(shoot, host + ", after a 500 on a list");
  }

  private static void servesInTime(Gardenlet shoot, String occasion) {
    long start = System.nanoTime();
    create(shoot);
    Duration took = Duration.ofNanos(System.nanoTime() - start);
    System.out.printf("%s: a new object was served in %d ms%n", occasion, took.toMillis());
    assertThat(took).as(occasion).isLessThan(RECOVERY);
  }

  private static Infrastructure create(Gardenlet shoot) {
    return shoot.awaitSucceeded(shoot.create(Infrastructure.class, SPEC), OperationType.CREATE);
  }
}

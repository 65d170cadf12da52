package dev.trowel.core;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.internal.runtime.LeaseSettings;
import dev.trowel.core.internal.runtime.RuntimeOptions;
import dev.trowel.core.internal.runtime.Supervisor;
import dev.trowel.core.internal.runtime.WatchSettings;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.FaultInjector;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two replicas, each behind a fault injector of its own. */
class LeadersTest extends Stage {
  private static final Predicate<ApiRequest> LEASE = request -> request.path().contains("/leases");

  private final FaultInjector standbyFaults = new FaultInjector();
  private final Deque<AutoCloseable> open = new ArrayDeque<>(List.of(standbyFaults));

  @AfterEach
  void stopReplicas() throws Exception {
    while (!open.isEmpty()) {
      open.pop().close();
    }
  }

  @Test
  @Tag("slow")
  void aLeaderThatIsCutOffStopsBeforeTheStandbyStartsAndCanLeadAgain() {
    seed.client()
        .resource(
            new LeaseBuilder()
                .withNewMetadata()
                .withName("lease")
                .withNamespace(seed.namespace())
                .endMetadata()
                .build())
        .create();
    List<String> story = new CopyOnWriteArrayList<>();
    once(
        "reconcile",
        (infrastructure, context) -> {
          on("reconcile", (again, next) -> story.add("the standby works"));
          story.add("the leader works");
          assertThatThrownBy(() -> new CountDownLatch(1).await())
              .isInstanceOf(InterruptedException.class);
          story.add(
              catchThrowable(() -> context.saveState(Map.of("a", 1)))
                      instanceof CancellationException
                  ? "the leader stops"
                  : "the leader still writes");
        });
    Supervisor first = replica(seed.faults());
    Infrastructure infrastructure = create();
    await().until(() -> !story.isEmpty());

    try (Supervisor second = replica(standbyFaults)) {
      await().until(second::isReady);
      assertThat(second.isLeader()).isFalse();
      seed.faults().inject(Fault.HANG, request -> true);

      seed.awaitSucceeded(infrastructure, OperationType.CREATE);
      assertThat(story)
          .containsExactly("the leader works", "the leader stops", "the standby works");
    }
    seed.faults().heal();

    reconciled(infrastructure);
    assertThat(first.isLeader()).isTrue();
  }

  @Test
  void noWorkBeginsUntilAWriteOfTheLeaseSucceeds() {
    Infrastructure infrastructure = create();
    seed.faults().inject(Fault.CONFLICT, LEASE.and(ApiRequest::isWrite));

    Supervisor only = replica(seed.faults());

    await().until(() -> !only.isHealthy());
    assertThat(only.whyUnhealthy())
        .singleElement()
        .asString()
        .startsWith("the Lease " + seed.namespace() + "/lease cannot be used: ");
    assertThat(seed.requests()).noneMatch(ApiRequest::isWatch);
    assertThat(calls).isEmpty();
    seed.faults().heal();
    seed.awaitSucceeded(infrastructure, OperationType.CREATE);
    assertThat(only.isHealthy()).isTrue();
  }

  @Test
  void readingItsOwnNameInTheLeaseDoesNotMakeAReplicaTheLeader() {
    Predicate<ApiRequest> write = LEASE.and(ApiRequest::isWrite);
    seed.faults().injectAt(1, Fault.LOSE_RESPONSE, write);
    seed.faults().inject(Fault.CONFLICT, LEASE.and(request -> request.method().equals("PATCH")));

    Supervisor only = replica(seed.faults());

    await().until(() -> seed.requests().stream().filter(write).count() > 2);
    assertThat(only.isLeader()).isFalse();
    assertThat(seed.requests()).noneMatch(ApiRequest::isWatch);
  }

  @Test
  @Tag("slow")
  void whileNeitherReachesTheLeaseBothSaySoAndAfterwardsOneResumes() {
    List<FaultInjector> networks = List.of(seed.faults(), standbyFaults);
    List<Supervisor> replicas = networks.stream().map(this::replica).toList();
    Infrastructure infrastructure = created();

    networks.forEach(network -> network.inject(Fault.HANG, LEASE));
    await()
        .during(Duration.ofSeconds(1))
        .until(() -> replicas.stream().noneMatch(each -> each.isHealthy() || each.isLeader()));
    networks.forEach(FaultInjector::heal);

    reconciled(infrastructure);
    await().until(() -> replicas.stream().allMatch(Supervisor::isHealthy));
    assertThat(replicas).filteredOn(Supervisor::isLeader).hasSize(1);
  }

  @Test
  void aTokenFileThatIsMissingForAMomentDoesNotEndTheLeaderElection() {
    Config config = Config.fromKubeconfig(LocalApiServer.shared().kubeconfig().toFile());
    String token = config.getAutoOAuthToken();
    AtomicBoolean missing = new AtomicBoolean();
    config.setOauthTokenProvider(
        () -> {
          checkState(!missing.get(), "no such file");
          return token;
        });
    Supervisor standby;
    try (Supervisor leader = replica(seed.faults())) {
      await().until(leader::isLeader);
      standby = replica(new KubernetesClientBuilder().withConfig(config).build());
      missing.set(true);
      await().until(() -> !standby.isHealthy());
      missing.set(false);
    }

    created();
    assertThat(standby.isLeader()).isTrue();
  }

  private Supervisor replica(FaultInjector network) {
    return replica(network.newClient(LocalApiServer.shared()));
  }

  private Supervisor replica(KubernetesClient client) {
    open.push(client);
    LeaseSettings lease =
        new LeaseSettings(
            new ObjectKey(seed.namespace(), "lease"),
            Duration.ofSeconds(3),
            Duration.ofSeconds(2),
            Duration.ofMillis(200));
    WatchSettings health =
        new WatchSettings(Duration.ofMinutes(1), Duration.ofSeconds(5), Duration.ofMillis(500));
    Supervisor replica =
        Supervisor.start(
            client,
            services -> {},
            builder().build()::install,
            RuntimeOptions.embedded(lease).with(health));
    open.push(replica);
    return replica;
  }
}

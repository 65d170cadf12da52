package dev.trowel.infrastructure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.internal.runtime.LeaseSettings;
import dev.trowel.core.internal.runtime.RuntimeOptions;
import dev.trowel.core.internal.runtime.Supervisor;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class EmbeddingTest extends Stage {
  @Test
  void closingLeavesTheHostsClientWorkingAndNoThreadBehind() {
    RunningControllers running =
        Controllers.builder(seed.client())
            .with(builder().build())
            .leaderElection(seed.namespace(), "lease")
            .start();
    Infrastructure infrastructure = created();
    assertThat(List.of(running.isHealthy(), running.isReady(), running.isLeader()))
        .containsOnly(true);

    running.close();

    assertThat(List.of(running.isHealthy(), running.isReady(), running.isLeader()))
        .containsOnly(false);
    assertThat(
            seed.client()
                .resources(Infrastructure.class)
                .inNamespace(seed.namespace())
                .list()
                .getItems())
        .extracting(Infrastructure::uid)
        .containsExactly(infrastructure.uid());
    await()
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().startsWith("trowel-")));
  }

  @Test
  void aHostThatClosesItsClientIsToldSo() {
    KubernetesClient client = LocalApiServer.shared().newClient(new Interceptor() {});
    try (RunningControllers running = Controllers.start(client, builder().build())) {
      await().until(running::isReady);

      client.close();

      assertThat(running.isHealthy()).isFalse();
    }
  }

  @Test
  void controllersThatStartTogetherShareTheirWatchesAndNeedTheirOwnNames() {
    assertThatThrownBy(() -> Controllers.start(seed.client(), builder().build(), builder().build()))
        .hasMessageContaining("two controllers are named");

    seed.start(
        builder().build(), builder().name("second").extensionClasses(ExtensionClass.SEED).build());

    assertThat(seed.requests())
        .filteredOn(request -> request.path().contains("watch=true"))
        .extracting(request -> URI.create(request.path()).getPath())
        .isNotEmpty()
        .doesNotHaveDuplicates();
  }

  @Test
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
    AtomicReference<CompletableFuture<Boolean>> connection =
        new AtomicReference<>(CompletableFuture.completedFuture(true));
    try (KubernetesClient hanging =
            LocalApiServer.shared()
                .newClient(
                    new Interceptor() {
                      @Override
                      public void before(
                          BasicBuilder builder, HttpRequest request, RequestTags tags) {
                        connection.get().join();
                      }
                    });
        Supervisor first = replica(hanging)) {
      Infrastructure infrastructure = create();
      await().until(() -> !story.isEmpty());
      try (Supervisor second = replica(seed.client())) {
        assertThat(List.of(second.isReady(), second.isLeader())).containsExactly(true, false);
        connection.set(new CompletableFuture<>());
        seed.awaitSucceeded(infrastructure, OperationType.CREATE);
        assertThat(story)
            .containsExactly("the leader works", "the leader stops", "the standby works");
      } finally {
        connection.get().complete(true);
      }

      reconciled(infrastructure);
      assertThat(first.isLeader()).isTrue();
    }
  }

  private Supervisor replica(KubernetesClient client) {
    LeaseSettings lease =
        new LeaseSettings(
            new ObjectKey(seed.namespace(), "lease"),
            Duration.ofSeconds(4),
            Duration.ofSeconds(3),
            Duration.ofMillis(200));
    return Supervisor.start(client, builder().build()::install, RuntimeOptions.embedded(lease));
  }
}

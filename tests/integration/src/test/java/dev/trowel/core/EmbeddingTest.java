package dev.trowel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Maps;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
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
                assertThat(
                        Maps.filterKeys(
                            Thread.getAllStackTraces(),
                            thread -> thread.getName().startsWith("trowel-")))
                    .isEmpty());
  }

  @Test
  void closingEndsAWatchThatHasGotNoAnswerYet() {
    seed.faults().injectAt(1, Fault.HANG, ApiRequest::isWatch);
    try (KubernetesClient client = seed.faults().newClient(LocalApiServer.shared())) {
      try (RunningControllers running = Controllers.start(client, builder().build())) {
        await()
            .until(
                () -> running.isReady() && seed.requests().stream().anyMatch(ApiRequest::isWatch));
      }

      await()
          .untilAsserted(
              () ->
                  assertThat(Thread.getAllStackTraces().values())
                      .noneMatch(stack -> Arrays.toString(stack).contains("Informer.run")));
    }
  }

  @Test
  void aHostThatClosesItsClientIsToldSo() {
    KubernetesClient client = seed.faults().newClient(LocalApiServer.shared());
    try (RunningControllers running = Controllers.start(client, builder().build())) {
      await().until(running::isReady);

      client.close();

      assertThat(running.isHealthy()).isFalse();
    }
  }

  @Test
  void controllersThatStartTogetherShareTheirWatchesAndNeedTheirOwnNames() {
    assertThatThrownBy(
            () ->
                Controllers.start(
                    seed.client(),
                    builder().build(),
                    builder().extensionClasses(ExtensionClass.SEED).build()))
        .hasMessageContaining("two controllers are named");

    seed.start(
        builder().build(), builder().name("second").extensionClasses(ExtensionClass.SEED).build());

    assertThat(seed.requests())
        .filteredOn(request -> request.path().contains("watch=true"))
        .extracting(request -> URI.create(request.path()).getPath())
        .isNotEmpty()
        .doesNotHaveDuplicates();
  }
}

package dev.trowel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.metadata.Finalizers;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.model.LastError;
import dev.trowel.core.model.LastOperation;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.status.StatusUpdater;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The helpers that a reconciler of one's own can use. */
class WritesWithoutAControllerTest extends Stage {
  private static final Instant NOW = Instant.parse("2026-01-02T03:04:05Z");

  private StatusUpdater updater() {
    return StatusUpdater.using(seed.client())
        .withClock(Clock.fixed(NOW.plusMillis(600), ZoneOffset.UTC));
  }

  @Test
  void theThreeReportsSetGardenersFields() {
    Infrastructure failed =
        updater()
            .withKnownCodes(KnownCodes.none().with(ErrorCode.INFRA_DEPENDENCIES, "in use"))
            .error(create(), OperationType.DELETE, "cannot delete", new IOException("in use"));
    Infrastructure processing = updater().processing(failed, OperationType.DELETE, "Deleting");
    Infrastructure done = updater().success(processing, OperationType.DELETE, "Deleted");

    assertThat(failed.lastOperation())
        .contains(
            new LastOperation(
                OperationType.DELETE, OperationState.ERROR, 50, "Cannot delete: in use", NOW));
    assertThat(failed.observedGeneration()).isEqualTo(1);
    assertThat(processing.lastOperation())
        .contains(
            new LastOperation(OperationType.DELETE, OperationState.PROCESSING, 1, "Deleting", NOW));
    assertThat(processing.lastError())
        .contains(
            new LastError("Cannot delete: in use", List.of(ErrorCode.INFRA_DEPENDENCIES), NOW));
    assertThat(done.lastOperation())
        .contains(
            new LastOperation(OperationType.DELETE, OperationState.SUCCEEDED, 100, "Deleted", NOW));
    assertThat(done.lastError()).isEmpty();
  }

  @Test
  void aCustomFormFromAStaleCopyKeepsWhatOthersWrote() {
    Infrastructure stale = create();
    updater().update(stale, status -> status.setCondition(Condition.initial("Theirs")));
    updater().update(stale, status -> status.setCondition(Condition.initial("Ours")));

    Infrastructure done =
        updater()
            .success(
                stale,
                OperationType.CREATE,
                "Done",
                status -> {
                  status.setCondition(
                      Condition.of(
                          "Ours",
                          ConditionStatus.TRUE,
                          "Made",
                          status.json().at("/lastOperation/description").asText()));
                  status.set(Infrastructure.NODES_CIDR, "10.0.0.0/8");
                  status.setState(Map.of("a", 1));
                });

    assertThat(done.conditions())
        .extracting(Condition::type, Condition::reason)
        .containsExactly(tuple("Theirs", "ConditionInitialized"), tuple("Ours", "Made"));
    assertThat(done.conditions().get(1).message()).isEqualTo("Done");
    assertThat(done.status().nodesCIDR()).isEqualTo("10.0.0.0/8");
    assertThat(done.field(Integer.class, "status", "state", "a")).contains(1);
  }

  @Test
  void anEditThatFailsWritesNothing() {
    Infrastructure infrastructure = create();

    assertThatThrownBy(
            () ->
                updater()
                    .processing(
                        infrastructure,
                        OperationType.CREATE,
                        "d",
                        status -> status.setState("text")))
        .isInstanceOf(IllegalArgumentException.class);

    assertThat(seed.get(infrastructure).resourceVersion())
        .isEqualTo(infrastructure.resourceVersion());
  }

  @Test
  void finalizersWorkFromStaleCopiesOfAnyClass() {
    ConfigMap stale = configMap();
    Finalizers.add(seed.client(), stale, "example.com/a");

    ConfigMap both = Finalizers.add(seed.client(), stale, "example.com/b");
    assertThat(both.getFinalizers()).containsExactly("example.com/a", "example.com/b");
    assertThat(Finalizers.add(seed.client(), both, "example.com/b")).isEqualTo(both);
    seed.client().resource(both).delete();

    assertThat(
            Finalizers.remove(seed.client(), both, "example.com/a").orElseThrow().getFinalizers())
        .containsExactly("example.com/b");
    Finalizers.remove(seed.client(), both, "example.com/b");
    assertThat(Finalizers.remove(seed.client(), both, "example.com/b")).isEmpty();
  }

  @Test
  void aNewerAnnotationIsNeverErased() {
    ConfigMap stale =
        Annotations.set(seed.client(), configMap(), Annotations.OPERATION, "reconcile");
    Annotations.set(seed.client(), stale, Annotations.OPERATION, "migrate");

    ConfigMap kept = Annotations.remove(seed.client(), stale, Annotations.OPERATION, "reconcile");

    assertThat(Annotations.operation(kept)).contains("migrate");
    assertThat(
            Annotations.operation(
                Annotations.remove(seed.client(), kept, Annotations.OPERATION, "migrate")))
        .isEmpty();
  }

  @Test
  void aWriteGivesUpAfterFourConflicts() {
    ConfigMap contended = configMap();
    AtomicInteger attempts = new AtomicInteger();
    seed.faults()
        .beforeRequest(
            request -> {
              if (request.isWrite()) {
                Annotations.set(
                    seed.client(), contended, "round", "r" + attempts.incrementAndGet());
              }
            });
    try (KubernetesClient loser = seed.faults().newClient(LocalApiServer.shared())) {
      assertThatThrownBy(() -> Finalizers.add(loser, contended, "example.com/a"))
          .isInstanceOfSatisfying(
              KubernetesClientException.class, e -> assertThat(e.getCode()).isEqualTo(409));
    }
    assertThat(attempts).hasValue(4);
  }

  private ConfigMap configMap() {
    return seed.client()
        .resource(
            new ConfigMapBuilder()
                .withNewMetadata()
                .withName("map")
                .withNamespace(seed.namespace())
                .endMetadata()
                .build())
        .create();
  }
}

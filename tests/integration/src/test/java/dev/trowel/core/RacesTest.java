package dev.trowel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.model.OperationType;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other writers act between two requests of the controller, and its view lags. */
class RacesTest extends Stage {
  private static final String CONDITION =
      "conditions: [{type: Healthy, status: 'True', reason: r, message: '%s', lastTransitionTime:"
          + " '2025-01-01T00:00:00Z', lastUpdateTime: '2025-01-01T00:00:00Z'}]";

  @ParameterizedTest
  @ValueSource(strings = {"Processing", "annotations"})
  void aMigrationThatOvertakesAReconcileIsNotErased(String write) {
    start();
    Infrastructure infrastructure = created();
    before(write, () -> seed.requestOperation(infrastructure, "migrate"));

    seed.client()
        .resources(Infrastructure.class)
        .inNamespace(seed.namespace())
        .withName(infrastructure.name())
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            "{\"metadata\":{\"annotations\":{\"gardener.cloud/operation\":\"reconcile\"}}}");

    seed.awaitSucceeded(infrastructure, OperationType.MIGRATE);
    assertThat(calls).containsExactly("reconcile", "migrate");
  }

  @ParameterizedTest
  @ValueSource(strings = {"migrate", "restore"})
  void aRequestThatArrivesDuringARestoreIsServedNext(String next) {
    once("restore", (infrastructure, context) -> seed.requestOperation(infrastructure, next));
    start();

    seed.create(Infrastructure.class, SPEC, "restore");
    await().until(() -> calls.size() == 2);
    settle();

    assertThat(calls).containsExactly("restore", next);
  }

  @Test
  void aRequestThatArrivesBeforeTheClaimIsServedByThatPassAlone() {
    Infrastructure infrastructure = create();
    before(
        "annotations+finalizers",
        () -> seed.requestReconcile(infrastructure, "providerConfig: {a: b}"));

    start();
    settle();

    assertThat(calls).containsExactly("reconcile");
    assertThat(seed.get(infrastructure).observedGeneration()).isEqualTo(2);
  }

  @Test
  void successIsForTheGenerationThatTheActuatorWasHanded() {
    on(
        "reconcile",
        (infrastructure, context) -> {
          seed.patch(infrastructure, "spec: {providerConfig: {a: b}}");
          context.saveState(Map.of("step", 1));
        });
    start();

    Infrastructure done =
        seed.await(create(), "succeed", now -> outcome(now).equals("Create/Succeeded"));

    assertThat(List.of(done.generation(), done.observedGeneration())).containsExactly(2L, 1L);
  }

  @Test
  void stateAndAnotherWritersConditionBothSurviveAConflict() {
    Infrastructure infrastructure = create();
    on("reconcile", (resource, context) -> context.saveState(Map.of("vpc", "v1")));
    before("state", () -> seed.patchStatus(infrastructure, CONDITION.formatted("m")));

    start();

    Infrastructure done = seed.awaitSucceeded(infrastructure, OperationType.CREATE);
    assertThat(done.field(String.class, "status", "state", "vpc")).contains("v1");
    assertThat(done.conditions()).hasSize(1);
    assertThat(requests()).containsSequence("state", "GET", "state", "Succeeded");
  }

  @Test
  void aWriterThatAlwaysGetsInFirstCannotCostTheOutcome() {
    on(
        "reconcile",
        (infrastructure, context) ->
            seed.faults()
                .beforeRequest(
                    request -> {
                      if (isOurs(request)) {
                        seed.patchStatus(infrastructure, CONDITION.formatted(UUID.randomUUID()));
                      }
                    }));
    start();

    created();

    assertThat(calls).containsExactly("reconcile");
  }

  @Test
  void onlyOurFinalizerGoesAndAConflictRepeatsTheWriteAlone() {
    start();
    Infrastructure infrastructure = created();
    seed.patch(
        infrastructure,
        "metadata: {finalizers: [example.com/first, %s, example.com/third]}".formatted(FINALIZER));
    on(
        "delete",
        (resource, context) ->
            seed.patch(
                resource,
                "metadata: {finalizers: [%s, example.com/third], labels: {a: b}}"
                    .formatted(FINALIZER)));
    before("finalizers", () -> seed.patch(infrastructure, "metadata: {labels: {c: d}}"));

    seed.delete(infrastructure);

    Infrastructure released = seed.awaitReleased(infrastructure);
    settle();
    assertThat(released.finalizers()).containsExactly("example.com/third");
    assertThat(released.labels()).containsOnlyKeys("a", "c");
    assertThat(calls).containsExactly("reconcile", "delete");
    assertThat(requests()).endsWith("finalizers", "GET", "finalizers");
  }

  @ParameterizedTest
  @ValueSource(strings = {"finalizers", "annotations"})
  void theGardenletMayDeleteAsSoonAsAMigrationHasSucceeded(String write) {
    start();
    Infrastructure infrastructure = created();
    before(write, () -> seed.delete(infrastructure));

    seed.requestOperation(infrastructure, "migrate");

    seed.awaitGone(infrastructure);
    settle();
    assertThat(calls).containsExactly("reconcile", "migrate");
    assertThat(requests()).doesNotContain("Error");
  }

  @Test
  void theOutcomeOfAnObjectNeverLandsOnItsNamesake() {
    once(
        "reconcile",
        (infrastructure, context) -> {
          seed.patch(infrastructure, "metadata: {finalizers: null}");
          seed.deleteAndAwaitGone(infrastructure);
          seed.create(Infrastructure.class, SPEC, "wait-for-state");
        });
    Infrastructure first = create();

    start();
    await().until(() -> requests().contains("Succeeded"));
    settle();

    assertThat(outcome(seed.get(first))).isEqualTo("none");
  }

  @Test
  void aListThatStillShowsADeletedNamesakeCausesNoDelete() {
    start();
    Infrastructure old = created();
    seed.stop();
    seed.delete(old);
    seed.faults().rememberView(LocalApiServer.shared());
    start();
    seed.awaitGone(old);
    Infrastructure recreated = created();
    seed.faults().injectAt(1, Fault.STOP_INTO_OLD_VIEW, ApiRequest::isWatch);
    seed.faults().disturbWatches(Fault.CUT_WATCHES);
    await().until(seed.faults()::isStopped);
    calls.clear();
    int before = requests().size();

    restart();
    settle();

    assertThat(requests().subList(before, requests().size())).startsWith("Processing", "GET");
    assertThat(calls).isEmpty();
    assertThat(seed.get(recreated).json()).isEqualTo(recreated.json());
  }

  @Test
  void aPassNeverStartsFromAVersionOlderThanOurLastWrite() {
    once("reconcile", throwing(new IOException("not yet")));
    Infrastructure infrastructure = create();
    seed.faults().inject(Fault.FREEZE_WATCHES, ApiRequest::isWatch);

    start();

    seed.awaitSucceeded(infrastructure, OperationType.CREATE);
    assertThat(requests()).as("no conflict makes it read again").doesNotContain("GET").hasSize(5);
  }
}

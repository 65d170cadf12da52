package dev.trowel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.model.OperationType;
import dev.trowel.infrastructure.Infrastructure;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class LifecycleTest extends Stage {
  @Test
  void aShootsLifeTakesTheFewestWritesInASafeOrder() {
    start();

    Infrastructure infrastructure = reconciled(created());
    seed.requestOperation(infrastructure, "migrate");
    seed.awaitReleased(infrastructure);
    seed.requestOperation(infrastructure, "restore");
    seed.awaitSucceeded(infrastructure, OperationType.RESTORE);
    settle();
    seed.deleteAndAwaitGone(infrastructure);
    settle();

    assertThat(calls).containsExactly("reconcile", "reconcile", "migrate", "restore", "delete");
    assertThat(requests())
        .containsExactly(
            "Processing",
            "annotations+finalizers",
            "Succeeded",
            "Processing",
            "annotations",
            "Succeeded",
            "Processing",
            "Succeeded",
            "finalizers",
            "annotations",
            "Processing",
            "finalizers",
            "annotations",
            "Succeeded",
            "Processing",
            "Succeeded",
            "finalizers");
    assertThat(
            seed.requests().stream()
                .filter(this::isOurs)
                .map(
                    request ->
                        RawJson.of(request.body()).at("status", "lastOperation", "description"))
                .flatMap(Optional::stream)
                .map(text -> text.as(String.class)))
        .containsExactly(
            "Reconciling the infrastructure",
            "Successfully reconciled infrastructure",
            "Reconciling the infrastructure",
            "Successfully reconciled infrastructure",
            "Starting migration of the Infrastructure",
            "Successfully migrated Infrastructure",
            "Restoring the Infrastructure",
            "Successfully restored Infrastructure",
            "Deleting the Infrastructure",
            "Successfully deleted Infrastructure");
  }

  @Test
  void aResumedPassSendsNoEmptyPatch() {
    once("reconcile", throwing(new IOException("not yet")));
    start();

    created();

    assertThat(requests())
        .containsExactly(
            "Processing", "annotations+finalizers", "Error", "Processing", "Succeeded");
  }

  @Test
  void eachRequestGetsAFreshTimeEvenIfNothingChanged() {
    start();
    Infrastructure first = created();
    Instant answered = first.lastOperation().orElseThrow().lastUpdateTime();
    await().until(() -> Instant.now().isAfter(answered.plusSeconds(2)));

    Infrastructure second = reconciled(first);

    assertThat(second.lastOperation().orElseThrow().lastUpdateTime())
        .isAfterOrEqualTo(
            Annotations.timestamp(second).orElseThrow().truncatedTo(ChronoUnit.SECONDS));
  }

  @Test
  void theGardenletNeverSeesAnOldSuccessAsTheAnswerToANewRequest() {
    start();
    Infrastructure infrastructure = created();
    List<Boolean> lookedReady = new CopyOnWriteArrayList<>();
    seed.faults()
        .beforeRequest(
            request -> {
              if (isOurs(request)) {
                Infrastructure now = seed.get(infrastructure);
                lookedReady.add(
                    Annotations.operation(now).isEmpty()
                        && now.lastOperation().orElseThrow().succeeded());
              }
            });

    reconciled(infrastructure);

    assertThat(lookedReady).containsExactly(false, false, false);
  }

  @Test
  void aForcedDeletionCallsForceDelete() {
    seed.updateShoot("metadata: {annotations: {confirmation.gardener.cloud/force-deletion: 'T'}}");
    start();

    seed.deleteAndAwaitGone(created());

    assertThat(calls).containsExactly("reconcile", "forceDelete");
  }

  @Test
  void withoutOurFinalizerThereIsNothingToDelete() {
    start();
    Infrastructure infrastructure = created();
    seed.patch(infrastructure, "metadata: {finalizers: [example.com/hold]}");

    seed.delete(infrastructure);
    settle();

    assertThat(calls).containsExactly("reconcile");
    assertThat(outcome(seed.get(infrastructure))).isEqualTo("Create/Succeeded");
  }

  @Test
  void anObjectThatWaitsForItsStateIsNotWritten() {
    start();

    seed.create(Infrastructure.class, SPEC, "wait-for-state");
    settle();

    assertThat(requests()).isEmpty();
  }

  @Test
  void aMigratedObjectIsNeitherReconciledNorDeletedEvenAfterARestart() {
    start();
    Infrastructure infrastructure = created();
    seed.requestOperation(infrastructure, "migrate");
    seed.awaitReleased(infrastructure);
    restart();

    seed.requestOperation(infrastructure, "reconcile");
    seed.awaitReleased(infrastructure);
    settle();
    assertThat(seed.get(infrastructure).finalizers()).isEmpty();
    assertThat(outcome(seed.get(infrastructure))).isEqualTo("Migrate/Succeeded");
    seed.deleteAndAwaitGone(infrastructure);
    settle();

    assertThat(calls).containsExactly("reconcile", "migrate");
  }

  @Test
  void aFinalizerThatAMigrationLeftBehindGoesWithoutADelete() {
    start();
    Infrastructure infrastructure = created();
    seed.patchStatus(infrastructure, "lastOperation: {type: Migrate}");

    seed.deleteAndAwaitGone(infrastructure);

    assertThat(calls).containsExactly("reconcile");
  }

  @Test
  void fieldsAndValuesOfANewerGardenerSurvive() {
    seed.updateShoot(
        "{spec: {newField: [1]}, status: {lastOperation: {type: Teleport, state: Dreaming}}}");
    start();
    Infrastructure infrastructure = created();
    seed.patch(infrastructure, "metadata: {annotations: {example.com/note: keep}}");
    seed.patchStatus(
        infrastructure,
        """
        newField: kept
        lastOperation: {type: LiveMigrate, state: Dreaming, newField: kept}
        lastError: {description: d, codes: [ERR_NEW]}
        providerStatus: {account: 9007199254740993}
        conditions: [{type: New, status: Perhaps, reason: r, message: m, lastTransitionTime: "2025-01-01T00:00:00Z", lastUpdateTime: "2025-01-01T00:00:00Z"}]
        """);
    Infrastructure before = seed.get(infrastructure);

    Infrastructure after = reconciled(infrastructure);

    assertThat(before.lastError().orElseThrow().codes()).containsExactly(new ErrorCode("ERR_NEW"));
    assertThat(after.conditions())
        .extracting(Condition::status)
        .containsExactly(new ConditionStatus("Perhaps"));
    assertThat(after.annotations()).containsEntry("example.com/note", "keep");
    // Gardener's own CRDs prune the new fields before we could lose them; the kit's keep them.
    assertThat(
            List.of(
                "/spec",
                "/status/newField",
                "/status/lastOperation/newField",
                "/status/providerStatus",
                "/status/conditions"))
        .allSatisfy(path -> assertThat(after.json().at(path)).isEqualTo(before.json().at(path)));
  }
}

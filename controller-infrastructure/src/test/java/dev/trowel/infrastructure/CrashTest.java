package dev.trowel.infrastructure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.model.OperationType;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The controller dies before each of its writes in turn: from there on nothing that it sends
 * arrives.
 */
class CrashTest extends Stage {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aCreateIsFinishedAfterTheRestart(int writes) {
    start();

    Infrastructure infrastructure = crashAfter(writes, this::create);

    assertThat(seed.awaitSucceeded(infrastructure, OperationType.CREATE).finalizers())
        .containsExactly(FINALIZER);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aRequestedReconcileIsNeverLost(int writes) {
    start();
    Infrastructure infrastructure = created();

    crashAfter(writes, () -> requested(infrastructure, "reconcile"));

    seed.awaitSucceeded(infrastructure, OperationType.RECONCILE);
    assertThat(calls).hasSizeGreaterThan(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void aMigrationEndsWithTheFinalizerGoneBeforeTheAnnotation(int writes) {
    start();
    Infrastructure infrastructure = created();

    crashAfter(writes, () -> requested(infrastructure, "migrate"));

    assertThat(outcome(seed.awaitReleased(infrastructure))).isEqualTo("Migrate/Succeeded");
    assertThat(requests().lastIndexOf("finalizers"))
        .isLessThan(requests().lastIndexOf("annotations"));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void aRestoreStaysARestore(int writes) {
    start();

    Infrastructure infrastructure =
        crashAfter(writes, () -> seed.create(Infrastructure.class, SPEC, "restore"));

    seed.awaitSucceeded(infrastructure, OperationType.RESTORE);
    assertThat(calls).containsOnly("restore");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aDeletionIsFinished(int writes) {
    start();
    Infrastructure infrastructure = created();

    crashAfter(
        writes,
        () -> {
          seed.delete(infrastructure);
          return infrastructure;
        });

    seed.awaitGone(infrastructure);
    assertThat(calls).contains("delete");
  }

  @Test
  void aMigrationSurvivesOneFailedRemovalOfTheFinalizer() {
    start();
    Infrastructure infrastructure = created();
    before(
        "finalizers",
        () -> {
          throw new KubernetesClientException("unreachable");
        });

    seed.requestOperation(infrastructure, "migrate");

    assertThat(seed.awaitReleased(infrastructure).lastError()).isEmpty();
    assertThat(requests()).endsWith("finalizers", "annotations").doesNotContain("Error");
  }

  private Infrastructure requested(Infrastructure infrastructure, String operation) {
    seed.requestOperation(infrastructure, operation);
    return infrastructure;
  }

  private Infrastructure crashAfter(int writes, Supplier<Infrastructure> request) {
    AtomicInteger left = new AtomicInteger(writes);
    seed.beforeRequest(
        sent -> {
          if (sent.method().equals("PATCH") && left.getAndDecrement() <= 0) {
            throw new KubernetesClientException("the process is dead");
          }
        });
    Infrastructure infrastructure = request.get();
    await().until(() -> left.get() < 0);
    restart();
    return infrastructure;
  }
}

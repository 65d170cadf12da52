package dev.trowel.actuators.worker;

import static dev.trowel.core.model.OperationType.CREATE;
import static dev.trowel.core.model.OperationType.RECONCILE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.resource.AnyObject;
import dev.trowel.kinds.Worker;
import dev.trowel.kinds.WorkerController;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the actuator makes of a manager whose reports are behind. */
class MachineWaitsTest extends MachinesFixture {
  private static final Machines IMPATIENT = ACME.withWaitLimit(Duration.ofMillis(700));
  private static final String QUOTA = "quota exceeded";

  @Test
  void aPoolIsRemovedOnlyWhenTheMachinesThatReplaceItAreAvailable() {
    String empty = "'maxUnavailable': 1, 'minimum': 0";
    start(IMPATIENT);
    Worker worker = seed.create(Worker.class, pools(empty, "'name': 'b'"));
    seed.awaitSucceeded(worker, CREATE);
    manager.holdAfterObserving();

    seed.requestReconcile(worker, pools("'maxUnavailable': 1"));

    awaitError(worker, "0/1 desired machine(s) available");
    assertThat(list(Mcm.DEPLOYMENTS)).hasSize(2).noneMatch(AnyObject::isDeleting);
    manager.release();
    seed.awaitSucceeded(worker, RECONCILE);
    assertThat(manager.vms()).hasSize(1).containsAll(vmsOf("a"));
  }

  @Test
  @Tag("slow")
  void hibernationWaitsForMachinesThatNoStatusCountsYet() {
    Worker worker = created(IMPATIENT, "");
    manager.pause();
    api.send(
        "PATCH",
        Mcm.DEPLOYMENTS.kind().path(key()) + "/status",
        "application/merge-patch+json",
        "{\"status\": {\"replicas\": 0}}");
    seed.setHibernation(true, false);

    seed.requestOperation(worker, "reconcile");

    awaitError(worker, "1 still awake");
    assertThat(managerReplicas()).isOne();
    manager.resume();
    seed.awaitSucceeded(worker, RECONCILE);
    assertThat(manager.vms()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'minimum': 0, 'maximum': 0",
        "'machineType': 'large'",
        "'providerConfig': {'note': 'corrected'}"
      })
  @Tag("slow")
  void aCorrectedPoolDoesNotFailWithItsOldError(String correction) {
    Worker worker = failedAndUnserved();

    seed.requestReconcile(worker, pools(correction));

    assertWaitsInsteadOfFailing(worker);
  }

  @Test
  @Tag("slow")
  void aRemovedPoolAndADeletionDoNotFailWithTheErrorOfACreation() {
    Worker worker = failedAndUnserved();

    seed.requestReconcile(worker, "pools: []");
    assertWaitsInsteadOfFailing(worker);
    seed.delete(worker);
    assertWaitsInsteadOfFailing(worker);
  }

  private Worker failedAndUnserved() {
    manager.fail("", QUOTA);
    start(ACME);
    Worker worker = seed.create(Worker.class, pools(""));
    awaitError(worker, QUOTA);
    seed.stop();
    manager.holdAfterObserving();
    return worker;
  }

  /** Has one attempt made, during which the old failure stays in the deployment's status. */
  private void assertWaitsInsteadOfFailing(Worker worker) {
    seed.patchStatus(worker, "lastError: null");
    seed.start(
        WorkerController.builder("acme", IMPATIENT)
            .backoff(Duration.ofMinutes(1), Duration.ofMinutes(1))
            .build());

    Worker failed = seed.await(worker, "fail", now -> now.lastError().isPresent());

    assertThat(failed.lastError().orElseThrow().description())
        .contains("context deadline exceeded")
        .doesNotContain(QUOTA);
    seed.stop();
  }
}

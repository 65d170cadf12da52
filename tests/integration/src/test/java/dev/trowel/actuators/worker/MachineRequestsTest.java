package dev.trowel.actuators.worker;

import static dev.trowel.core.model.OperationType.CREATE;
import static dev.trowel.core.model.OperationType.RECONCILE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.kinds.Worker;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests that follow each other more quickly than the machines or the watches do. */
class MachineRequestsTest extends MachinesFixture {
  private static final String B = "'name': 'b'";

  private final AtomicInteger endedCalls = new AtomicInteger();

  @Override
  void start(Actuator<Worker> machines) {
    super.start(
        new Actuator<>() {
          @Override
          public void reconcile(Worker worker, Context context) throws Exception {
            try {
              machines.reconcile(worker, context);
            } finally {
              endedCalls.incrementAndGet();
            }
          }

          @Override
          public void delete(Worker worker, Context context) throws Exception {
            machines.delete(worker, context);
          }
        });
  }

  @Test
  void aPoolCanBeRemovedAndAddedAgainInHibernation() {
    start(ACME);
    Worker worker = seed.awaitSucceeded(seed.create(Worker.class, pools("", B)), CREATE);
    seed.setHibernation(true, false);
    served(worker, pools("", B));
    seed.hibernate();
    served(worker, pools(""));

    assertThat(served(worker, pools("", B)).status().machineDeployments()).hasSize(2);

    seed.wakeUp();
    served(worker, pools("", B));
    assertThat(vmsOf("b")).hasSize(1);
    assertThat(seed.requests()).noneMatch(request -> request.body().contains("\"Error\""));
  }

  @Test
  void theClassOfAnUpdateInPlaceThatIsTakenBackOutlastsItsMachines() {
    String pool = "'updateStrategy': 'AutoInPlaceUpdate', 'maxUnavailable': 1, 'minimum': 0";
    Worker worker = created(ACME, pool);
    manager.autoscale(name(1), 1);
    reconciled(worker, pool + ", 'machineImage': {'version': '2.0'}");
    reconciled(worker, pool);

    manager.autoscale(name(1), 0);
    manager.autoscale(name(1), 1);

    assertThat(manager.vms()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("slow")
  void aPoolThatIsWantedAgainDuringTheWaitKeepsItsMachines(boolean workersLag) {
    Worker worker = created(ACME, "");
    List<String> vms = vmsOf("a");
    manager.hold("");
    seed.requestReconcile(worker, pools(B));
    seed.await(
        worker,
        "wait for b",
        now -> now.status().machineDeployments().get(0).name().endsWith("-b-z1"));
    if (workersLag) {
      lag("/workers");
    }

    seed.requestReconcile(worker, pools("", B));
    if (!workersLag) {
      seed.await(worker, "be served at once", now -> now.status().machineDeployments().size() == 2);
    }
    manager.release();
    releaseWatchesAfterTheSecondCall();

    seed.awaitSucceeded(worker, RECONCILE);
    assertThat(vmsOf("a")).isEqualTo(vms);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("slow")
  void aWakeUpDuringTheWaitForHibernationLeavesTheManagerRunning(boolean workerIsAsked) {
    Worker worker = created(ACME, "");
    manager.hold("");
    seed.setHibernation(true, false);
    seed.requestOperation(worker, "reconcile");
    until(() -> manager.machines().get(0).isDeleting());
    seed.faults().holdWatches(watch -> watch.path().contains("/extensions.gardener.cloud/"));

    seed.setHibernation(false, false);
    if (workerIsAsked) {
      seed.requestOperation(worker, "reconcile");
    }
    manager.release();
    releaseWatchesAfterTheSecondCall();

    assertThat(managerReplicas()).isOne();
    served(worker, pools(""));
    assertThat(manager.vms()).hasSize(1);
  }

  @Test
  void aHibernationThatWasTakenBackDeletesNothingThoughTheClustersLag() {
    Worker worker = created(ACME, "");
    List<String> vms = vmsOf("a");
    seed.setHibernation(true, false);
    lag("/clusters");
    seed.setHibernation(false, false);

    servedBeforeTheClusterArrives(worker);
    assertThat(vmsOf("a")).isEqualTo(vms);

    seed.setHibernation(true, false);
    served(worker, pools(""));
    lag("/clusters");
    seed.setHibernation(false, true);

    servedBeforeTheClusterArrives(worker);
    assertThat(manager.vms()).as("after a wake-up").hasSize(1);
  }

  @Test
  void aDeletionEndsTheWaitForMachines() {
    manager.hold("");
    start(ACME);
    Worker worker = seed.create(Worker.class, pools(""));
    until(() -> manager.vms().size() == 1);

    seed.delete(worker);

    until(() -> manager.machines().get(0).isDeleting());
    manager.release();
    seed.awaitGone(worker);
  }

  @Test
  void aPoolThatIsAddedWhileItsPredecessorIsDrainedComesWithoutAnError() {
    start(ACME);
    Worker worker = seed.awaitSucceeded(seed.create(Worker.class, pools("", B)), CREATE);
    manager.hold(seed.namespace() + "-b");
    seed.requestReconcile(worker, pools(""));
    until(() -> list(Mcm.DEPLOYMENTS).get(1).isDeleting());

    seed.requestReconcile(worker, pools("", B));
    seed.await(worker, "be served", now -> now.status().machineDeployments().size() == 2);
    manager.release();

    seed.awaitSucceeded(worker, RECONCILE);
    assertThat(vmsOf("b")).hasSize(1);
    assertThat(seed.requests()).noneMatch(request -> request.body().contains("\"Error\""));
  }

  /** Lets the Clusters' watch go on once the controller has noticed the lag, or has not. */
  private void servedBeforeTheClusterArrives(Worker worker) {
    int requests = seed.requests().size();
    int calls = endedCalls.get();
    seed.patchStatus(worker, "observedGeneration: 0");
    seed.requestOperation(worker, "reconcile");
    until(
        () ->
            endedCalls.get() > calls
                || seed.requests().stream()
                    .skip(requests)
                    .anyMatch(request -> request.path().contains("/clusters/")));
    seed.faults().releaseWatches();
    seed.awaitSucceeded(worker, RECONCILE);
  }

  private void lag(String watches) {
    seed.faults().holdWatches(watch -> watch.path().contains(watches));
  }

  /** The first call has created the machines, and the second is the one that was waiting. */
  private void releaseWatchesAfterTheSecondCall() {
    until(() -> endedCalls.get() >= 2);
    seed.faults().releaseWatches();
  }

  private Worker served(Worker worker, String spec) {
    seed.patchStatus(worker, "observedGeneration: 0"); // Only a reconcile mends this.
    seed.requestReconcile(worker, spec);
    return seed.awaitSucceeded(worker, RECONCILE);
  }
}

package dev.trowel.actuators.worker;

import static dev.trowel.core.model.OperationType.CREATE;
import static dev.trowel.core.model.OperationType.RECONCILE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.kinds.Worker;
import org.junit.jupiter.api.Test;

/** Requests that follow each other more quickly than the machines or the watches do. */
class MachineRequestsTest extends MachinesFixture {
  private static final String B = "'name': 'b'";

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

  private Worker served(Worker worker, String spec) {
    seed.patchStatus(worker, "observedGeneration: 0"); // Only a reconcile mends this.
    seed.requestReconcile(worker, spec);
    return seed.awaitSucceeded(worker, RECONCILE);
  }
}

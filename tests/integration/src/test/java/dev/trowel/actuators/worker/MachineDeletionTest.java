package dev.trowel.actuators.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.kinds.Worker;
import org.junit.jupiter.api.Test;

class MachineDeletionTest extends MachinesFixture {
  @Test
  void aBadPoolDoesNotBlockTheDeletion() {
    Worker worker = created(ACME, "");
    seed.requestReconcile(worker, pools("", "'name': 'b', 'machineImage': {'version': '99.0'}"));
    awaitError(worker, "could not find machine image");

    assertDeleted(worker);
  }

  @Test
  void missingUserDataDoesNotBlockTheDeletion() {
    Worker worker = created(ACME, "");
    seed.client().secrets().inNamespace(seed.namespace()).withName("user-data").delete();

    assertDeleted(worker);
  }

  @Test
  void aSpecThatCannotBeDecodedDoesNotBlockTheDeletion() {
    Worker worker = created(ACME, "");
    seed.updateSpec(worker, pools("'machineControllerManager': {'machineDrainTimeout': 'soon'}"));

    assertDeleted(worker);
  }

  @Test
  void aReferenceToMissingCredentialsDoesNotBlockTheDeletion() {
    Worker worker = created(ACME, "");
    seed.updateSpec(worker, "secretRef: {name: absent}");

    assertDeleted(worker);
  }

  @Test
  void aMachineWhoseClassIsMissingIsDeletedToo() {
    Worker worker = created(ACME, "");
    // As an earlier release has restored it, after an update in place.
    api.writer(manager.machines().get(0))
        .editJson(json -> json.withObject("/spec/class").put("name", "lost"));

    assertDeleted(worker);
  }

  private void assertDeleted(Worker worker) {
    seed.deleteAndAwaitGone(worker);
    assertThat(manager.vms()).isEmpty();
    assertThat(list(Mcm.CLASSES)).isEmpty();
    assertThat(list(Mcm.SECRETS)).isEmpty();
  }
}

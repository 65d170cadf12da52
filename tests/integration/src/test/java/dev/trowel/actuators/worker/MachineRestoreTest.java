package dev.trowel.actuators.worker;

import static dev.trowel.core.model.OperationType.RESTORE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.kinds.Worker;
import dev.trowel.testkit.Handover;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class MachineRestoreTest extends MachinesFixture {
  private static final String IN_PLACE =
      "'updateStrategy': 'AutoInPlaceUpdate', 'maxSurge': 0, 'maxUnavailable': 1";
  private static final String NEW_IMAGE = "'machineImage': {'version': '2.0'}";
  private static final String NO_SETS = "{'machineDeployments': {'%s': {'machines': [%s]}}}";

  @Test
  @Tag("slow")
  void aShootThatWasUpdatedInPlaceIsRestoredAndDeleted() {
    Worker worker = created(ACME, IN_PLACE);
    reconciled(worker, IN_PLACE + ", " + NEW_IMAGE);
    Set<String> vms = manager.vms();

    Worker restored = seed.awaitSucceeded(seed.restore(seed.migrate(worker)), RESTORE);

    assertThat(manager.vms()).isEqualTo(vms);
    seed.deleteAndAwaitGone(restored);
    assertThat(manager.vms()).isEmpty();
  }

  @Test
  void aShootInTheMiddleOfARollIsRestored() {
    Worker worker = created(ACME.withWaitLimit(Duration.ofSeconds(1)), "");
    Set<String> old = manager.vms();
    manager.hold("");
    seed.requestReconcile(worker, pools(NEW_IMAGE));
    until(() -> manager.vms().size() == 2);
    Handover<Worker> handover = seed.migrate(worker);
    manager.release();

    seed.awaitSucceeded(seed.restore(handover), RESTORE);

    assertThat(manager.vms()).hasSize(1).doesNotContainAnyElementsOf(old);
  }

  @Test
  void aStateWithAMachineThatHasNoPlaceLeavesTheManagerOff() throws IOException {
    seed.scaleMachineManager(0);
    start(ACME);
    Worker worker = restoreFrom(packed(state("other-z1", "'replicas': 2,", "x")));
    awaitError(worker, "no pool has the machine deployment other-z1");

    for (Map.Entry<String, String> bad :
        List.of(
            Map.entry(NO_SETS.formatted(name(1), machine("m1")), "no machine set"),
            Map.entry("{'machineDeployments': {'%s': null}}".formatted(name(1)), "is null"),
            Map.entry(state(name(1), "", "x").replace("machineDep", "dep"), "unknown field"),
            Map.entry(state(name(1), "", "y"), "has machines in the zone y"))) {
      seed.patchStatus(worker, packed(bad.getKey()));
      seed.requestOperation(worker, "restore");
      awaitError(worker, bad.getValue());
    }

    assertThat(machineWritesAfter(0)).isEmpty();
    assertThat(managerReplicas()).isZero();
  }

  @Test
  void aStateWithoutReplicasKeepsItsMachines() throws IOException {
    seed.scaleMachineManager(0);
    start(ACME);

    seed.awaitSucceeded(restoreFrom(packed(state(name(1), "", "x"))), RESTORE);

    assertThat(deployment().at("/spec/replicas").asInt()).isEqualTo(2);
  }

  private String state(String deployment, String replicas, String zone) {
    String set =
        """
        {'metadata': {'name': 'old', 'labels': {'name': '%1$s'}},
         'spec': {'replicas': 2, 'selector': {'matchLabels': {'set': 'old'}},
                  'template': {'metadata': {'labels': {'name': '%1$s', 'set': 'old'}},
                               'spec': {'class': {'kind': 'MachineClass', 'name': 'old'},
                                        'nodeTemplate': {'metadata': {'labels': {'zone': '%2$s'}}}}}}}
        """
            .formatted(deployment, zone);
    return "{'machineDeployments': {'%s': {%s 'machineSets': [%s], 'machines': [%s, %s]}}}"
        .formatted(deployment, replicas, set, machine("m1"), machine("m2"));
  }

  private String machine(String name) {
    return """
    {'metadata': {'name': '%s', 'labels': {'name': '%s', 'set': 'old'}},
     'spec': {'providerID': 'test:///%1$s', 'class': {'kind': 'MachineClass', 'name': 'old'}}}
    """
        .formatted(name, name(1));
  }

  private static String packed(String state) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
      out.write(state.replace('\'', '"').getBytes(UTF_8));
    }
    return "state: {state: '%s'}"
        .formatted(Base64.getEncoder().encodeToString(bytes.toByteArray()));
  }
}

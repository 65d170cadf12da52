package dev.trowel.actuators.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.kinds.Worker;
import dev.trowel.testkit.MachineManager;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import org.junit.jupiter.api.Test;

@WithSeed
class MachineHealthTest {
  private static final String MACHINES =
      """
      apiVersion: machine.sapcloud.io/v1alpha1
      kind: MachineClass
      metadata: {name: small}
      providerSpec: {}
      ---
      apiVersion: machine.sapcloud.io/v1alpha1
      kind: MachineDeployment
      metadata: {name: pool}
      spec:
        replicas: 1
        selector: {matchLabels: {name: pool}}
        template: {metadata: {labels: {name: pool}}, spec: {class: {kind: MachineClass, name: small}}}
      """;

  @Test
  void everyNodeReadyFollowsTheMachinesOfTheWorkersOwnNamespace(TestSeed seed) {
    MachineManager machines = seed.machineManager();
    machines.fail("", "no capacity");
    seed.client().resourceList(MACHINES).inNamespace(seed.namespace()).create();
    machines.sync();
    Worker worker = seed.create(Worker.class, "{type: acme, pools: []}");
    Worker neighbour = seed.anotherShoot().create(Worker.class, "{type: acme, pools: []}");

    seed.start(
        MachineHealth.controller(
            "acme", KnownCodes.none().with(ErrorCode.INFRA_RESOURCES_DEPLETED, "no capacity")));

    Condition failed = await(seed, worker, ConditionStatus.FALSE);
    assertThat(failed.type()).isEqualTo("EveryNodeReady");
    assertThat(failed.message()).containsPattern("machine \"pool-.*\" failed: .*no capacity");
    assertThat(failed.codes()).containsExactly(ErrorCode.INFRA_RESOURCES_DEPLETED);
    await(seed, neighbour, ConditionStatus.TRUE);

    machines.release();
    seed.updateSpec(worker, "region: north"); // Starts a run before the period is over.
    await(seed, worker, ConditionStatus.TRUE);
  }

  private static Condition await(TestSeed seed, Worker worker, ConditionStatus status) {
    return seed.await(
            worker,
            "be " + status,
            now -> now.conditions().stream().anyMatch(each -> each.status().equals(status)))
        .conditions()
        .get(0);
  }
}

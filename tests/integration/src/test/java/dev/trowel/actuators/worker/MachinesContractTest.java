package dev.trowel.actuators.worker;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.kinds.Worker;
import dev.trowel.kinds.WorkerController;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WorkerContract;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The contract and the fault sweep for the generic Worker actuator. */
@Tag("slow")
class MachinesContractTest extends WorkerContract<Worker> {
  private final Map<String, TestSeed> seeds = new ConcurrentHashMap<>();

  private Machines machines =
      Machines.of(
          "acme", (pool, zone, context) -> new MachineSpec(Map.of("type", pool.machineType())));

  @Override
  protected Class<Worker> kind() {
    return Worker.class;
  }

  @Override
  protected Controller controller() {
    return WorkerController.builder("acme", machines).build();
  }

  @Override
  protected String spec() {
    return """
    type: acme
    pools:
    - {name: first, machineType: small, machineImage: {name: os, version: 1.0.0}, zones: [a],
       minimum: 1, maximum: 3, maxSurge: 1, maxUnavailable: 0}
    - {name: second, machineType: large, machineImage: {name: os, version: 1.0.0}, zones: [a],
       minimum: 1, maximum: 1, maxSurge: 1, maxUnavailable: 0}
    """;
  }

  @Override
  protected void prepare(TestSeed seed) {
    seeds.put(seed.namespace(), seed);
  }

  @Test
  void aRollSurvivesFaults() {
    sweepFaults("roll");
  }

  @Test
  void everyStorySurvivesFaults() {
    sweepFaults();
  }

  @Test
  void theSweepFindsARollWithoutANewHash() {
    patchDeployments(
        Machines.Moment.AFTER_RECONCILE,
        "{\"spec\":{\"template\":{\"metadata\":{\"annotations\":{\"seen\":\"yes\"}}}}}");

    assertThatThrownBy(() -> sweepFaults("create"))
        .hasMessageContaining("no pool rolls unless its hash changed");
  }

  @Test
  void theSweepFindsAnUndoneReplicaCount() {
    patchDeployments(Machines.Moment.BEFORE_RECONCILE, "{\"spec\":{\"replicas\":1}}");

    assertThatThrownBy(() -> sweepFaults("roll"))
        .hasMessageContaining("the autoscaler's replica count is never undone")
        .hasMessageContaining("went from 2 to 1");
  }

  private void patchDeployments(Machines.Moment moment, String patch) {
    machines =
        machines.withHook(
            moment,
            context -> {
              TestSeed seed = seeds.get(context.worker().namespace());
              for (AnyObject deployment : seed.machineManager().deployments()) {
                String path = deployment.resourceKind().orElseThrow().path(deployment.key());
                ApiClient.of(seed.client())
                    .send("PATCH", path, "application/merge-patch+json", patch);
              }
            });
  }
}

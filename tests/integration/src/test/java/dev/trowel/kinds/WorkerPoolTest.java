package dev.trowel.kinds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.OperationType;
import dev.trowel.testkit.FakeContext;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@WithSeed
class WorkerPoolTest {
  record Config(int iops) {}

  @Test
  void everyFieldOfAPoolIsKept() {
    Worker worker =
        worker(
            """
            pools:
            - {name: a, machineType: m, machineImage: {name: os, version: '1'}, architecture: arm64,
               kubernetesVersion: 1.33.2, minimum: 1, maximum: 2, maxSurge: 10%, maxUnavailable: 0, zones: [z],
               volume: {size: 20Gi}, dataVolumes: [{name: d, size: 1Gi}], labels: {a: b}, annotations: {c: d},
               taints: [{key: k, effect: NoSchedule}], userDataSecretRef: {name: s, key: k},
               providerConfig: {iops: 3}, nodeAgentSecretName: agent, kubeletDataVolumeName: d,
               kubeletConfig: {maxPods: 9}, priority: 5, updateStrategy: ManualInPlaceUpdate,
               nodeTemplate: {capacity: {memory: 8Gi}, virtualCapacity: {dongles: '2'}},
               clusterAutoscaler: {scaleDownUtilizationThreshold: '0.5', scaleDownGpuUtilizationThreshold: '0.6',
                 scaleDownUnneededTime: 1m0s, scaleDownUnreadyTime: 2m0s, maxNodeProvisionTime: 3m0s},
               machineControllerManager: {machineDrainTimeout: 1h30m0s, machineHealthTimeout: 1s,
                 machineCreationTimeout: 2s, inPlaceUpdateTimeout: 3s, machinePreserveTimeout: 4s,
                 disableHealthTimeout: true, maxEvictRetries: 6, nodeConditions: [X], autoPreserveFailedMachineMax: 7}}
            """);

    Worker.Pool pool = worker.spec().pools().get(0);
    assertThat(Json.tree(pool)).hasSize(25).isEqualTo(worker.json().at("/spec/pools/0"));
    assertThat(pool.machineControllerManager().machineDrainTimeout())
        .isEqualTo(Duration.ofMinutes(90));
    assertThat(pool.providerConfig(Config.class)).isEqualTo(new Config(3));
    assertThat(List.of(pool.updatesInPlace(), pool.updatesManually())).containsOnly(true);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "minimum: few | minimum: must be a whole number",
        "clusterAutoscaler: {scaleDownUnneededTime: 3 days} |"
            + " clusterAutoscaler.scaleDownUnneededTime: must be a duration",
        "machineControllerManager: {machineDrainTimeout: true} | machineDrainTimeout: must be a"
            + " duration",
        "providerConfig: {ipos: 3} | providerConfig.ipos: unknown field"
      })
  void aMalformedFieldNamesThePool(String field, String message) {
    Worker worker = worker("pools: [{name: a}, {name: b, " + field + "}]");

    assertThatThrownBy(
            () -> worker.spec().pools().forEach(pool -> pool.providerConfig(Config.class)))
        .hasMessageContainingAll("worker pool \"b\": ", message);
  }

  @Test
  void prioritiesAreStoredAndAPoolThatIsGoneLeavesTheHashes(TestSeed seed) {
    var deployments = List.of(new Worker.MachineDeployment("a-z1", 1, 2, 30));
    var left = new Worker.InPlaceUpdates(Map.of("a", "new"));
    Worker worker = Sample.WORKER.create(seed);
    seed.patchStatus(worker, "inPlaceUpdates: {workerPoolToHashMap: {a: old, gone: old}}");
    seed.start(
        WorkerController.builder(
                worker.type(),
                new Actuator<>() {
                  @Override
                  public void reconcile(Worker given, Context context) {
                    context.set(Worker.MACHINE_DEPLOYMENTS, deployments);
                    context.set(Worker.IN_PLACE_UPDATES, left);
                  }

                  @Override
                  public void delete(Worker given, Context context) {}
                })
            .build());

    assertThat(seed.awaitSucceeded(worker, OperationType.CREATE).status())
        .isEqualTo(new Worker.Status(deployments, null, left));
  }

  private static Worker worker(String spec) {
    return FakeContext.of(Worker.class, spec).resource();
  }
}

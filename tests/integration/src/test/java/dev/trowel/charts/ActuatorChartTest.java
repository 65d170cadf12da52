package dev.trowel.charts;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.actuators.backup.BackupEntryActuator;
import dev.trowel.actuators.controlplane.ControlPlaneActuator;
import dev.trowel.actuators.worker.MachineHealth;
import dev.trowel.actuators.worker.MachineSpec;
import dev.trowel.actuators.worker.Machines;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.model.OperationType;
import dev.trowel.kinds.BackupEntry;
import dev.trowel.kinds.BackupEntryController;
import dev.trowel.kinds.ControlPlane;
import dev.trowel.kinds.ControlPlaneController;
import dev.trowel.kinds.Worker;
import dev.trowel.kinds.WorkerController;
import dev.trowel.testkit.MachineManager;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each generic actuator, with only the rights that the chart grants for it. */
@WithSeed
@Tag("slow")
class ActuatorChartTest {
  private static final String WORKER =
      """
      type: acme
      pools:
      - {name: a, machineType: m, machineImage: {name: os, version: '1'}, minimum: 1, maximum: 1, maxSurge: 1,
         maxUnavailable: 0, zones: [z], nodeAgentSecretName: %s, userDataSecretRef: {name: cloudprovider, key: key}}
      """;

  @TempDir Path directory;
  private TestSeed seed;

  @BeforeEach
  void needHelm(TestSeed given) {
    Helm.assumeInstalled();
    seed = given;
    seed.setCredentials(Map.of("key", "first-key"));
  }

  @Test
  void aWorkerIsCheckedRolledMovedHibernatedAndDeleted() throws Exception {
    grant("Worker", "healthChecks: true");
    MachineManager manager = seed.machineManager();
    seed.scaleMachineManager(1);
    Machines machines = Machines.of("Acme", (pool, zone, context) -> new MachineSpec(Map.of()));
    seed.start(
        WorkerController.builder("acme", machines).build(), MachineHealth.controller("acme"));
    Worker worker =
        seed.awaitSucceeded(
            seed.create(Worker.class, WORKER.formatted("old")), OperationType.CREATE);

    seed.requestReconcile(worker, WORKER.formatted("new"));
    seed.awaitSucceeded(worker, OperationType.RECONCILE);
    seed.await(
        worker,
        "be checked",
        now ->
            now.conditions().stream()
                .anyMatch(each -> !each.status().equals(ConditionStatus.UNKNOWN)));
    worker = seed.awaitSucceeded(seed.restore(seed.migrate(worker)), OperationType.RESTORE);
    assertThat(manager.vms()).hasSize(1);

    seed.hibernate();
    seed.requestOperation(worker, "reconcile");
    seed.awaitSucceeded(worker, OperationType.RECONCILE);
    assertThat(manager.vms()).isEmpty();

    seed.wakeUp();
    seed.deleteAndAwaitGone(worker);
    assertThat(manager.deployments()).isEmpty();
  }

  @Test
  void aHibernatedControlPlaneIsDeployedAndDeleted() throws Exception {
    grant("ControlPlane", "");
    seed.resourceManager();
    seed.hibernate();
    var map =
        new ConfigMapBuilder()
            .withNewMetadata()
            .withName("cloud")
            .withNamespace(seed.namespace())
            .endMetadata()
            .build();
    var actuator =
        ControlPlaneActuator.builder("provider-acme")
            .inSeed((plane, rendering) -> List.of(map))
            .shootAccess("driver")
            .build();
    seed.start(ControlPlaneController.builder("acme", actuator).build());

    ControlPlane plane =
        seed.awaitSucceeded(seed.create(ControlPlane.class, "type: acme"), OperationType.CREATE);
    assertThat(hasSecret("shoot-access-driver")).isTrue();

    seed.deleteAndAwaitGone(plane);
    assertThat(hasSecret("shoot-access-driver")).isFalse();
  }

  @Test
  void aBackupEntryWritesAndRemovesEtcdsSecret() throws Exception {
    grant("BackupEntry", "");
    seed.start(
        BackupEntryController.builder(
                "acme", BackupEntryActuator.deletingWith((entry, context) -> {}))
            .build());

    BackupEntry entry =
        seed.createNamed(
            BackupEntry.class, seed.namespace() + "--uid", "{type: acme, bucketName: b}");
    seed.awaitSucceeded(entry, OperationType.CREATE);
    assertThat(hasSecret("etcd-backup")).isTrue();

    seed.deleteAndAwaitGone(entry);
    assertThat(hasSecret("etcd-backup")).isFalse();
  }

  private boolean hasSecret(String name) {
    return seed.client().secrets().inNamespace(seed.namespace()).withName(name).get() != null;
  }

  private void grant(String kind, String more) throws Exception {
    String values =
        "serves: [{kind: %1$s, type: acme}]\nactuators: [%1$s]\n%2$s".formatted(kind, more);
    seed.restrictTo(
        new Helm(directory)
            .render(Helm.CHARTS.resolve("extension"), seed.namespace(), values).stream()
                .map(new KubernetesSerialization()::asYaml)
                .collect(joining()));
  }
}

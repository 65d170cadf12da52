package dev.trowel.actuators.worker;

import static dev.trowel.core.model.OperationType.RECONCILE;
import static dev.trowel.core.model.OperationType.RESTORE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.trowel.core.SecretData;
import dev.trowel.core.client.Source;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.kinds.Worker;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.FakeContext;
import dev.trowel.testkit.Handover;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.model.annotation.Version;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class MachinesTest extends MachinesFixture {
  @Test
  void createsAndDeletesMachinesBetweenItsHooks() {
    List<String> hooks = new CopyOnWriteArrayList<>();
    Machines machines = ACME;
    for (Machines.Moment moment : Machines.Moment.values()) {
      machines =
          machines.withHook(moment, context -> hooks.add(moment + " " + manager.vms().size()));
    }
    Worker worker =
        created(
            machines,
            "'minimum': 3, 'zones': ['x', 'y'], 'priority': 7, 'nodeTemplate': {'capacity': {'cpu':"
                + " '2'}}");

    assertThat(worker.status().machineDeployments())
        .containsExactly(
            new Worker.MachineDeployment(name(1), 2, 2, 7),
            new Worker.MachineDeployment(name(2), 1, 2, 7));
    assertThat(worker.json().at("/status/providerStatus/machineImages/0/id").asText())
        .isEqualTo("one");
    assertThat(list(Mcm.CLASSES).get(1).json().at("/nodeTemplate/zone").asText()).isEqualTo("y");

    seed.deleteAndAwaitGone(worker);

    assertThat(hooks)
        .containsExactly(
            "BEFORE_RECONCILE 0", "AFTER_RECONCILE 3", "BEFORE_DELETE 3", "AFTER_DELETE 0");
    assertThat(List.of(Mcm.DEPLOYMENTS, Mcm.CLASSES, Mcm.MACHINES))
        .allMatch(source -> list(source).isEmpty());
  }

  @Test
  void anUnchangedWorkerWritesOnlyItsStatusWithALaterTime() {
    Worker worker =
        created(
            ACME.withClock(Clock.fixed(Instant.parse("2026-01-01T00:00:00Z"), ZoneOffset.UTC)), "");
    // As Go leaves it.
    patchDeployment("{'spec': {'template': {'spec': {'nodeTemplate': {'spec': {}}}}}}");
    int before = seed.requests().size();

    Worker again = reconciled(worker, "");

    assertThat(
            seed.requests().stream()
                .skip(before)
                .filter(request -> !request.path().contains("/workers/") && !request.isWatch()))
        .noneMatch(ApiRequest::isWrite)
        .hasSizeLessThanOrEqualTo(5); // One asks for the Cluster's version.
    assertThat(again.status().machineDeploymentsLastUpdateTime()).isEqualTo("2026-01-01T00:00:01Z");
  }

  @Test
  void onlyTheChosenFieldsOfTheProviderConfigRollAPool() {
    Worker worker = created(ACME, "");
    Set<String> first = manager.vms();

    reconciled(worker, "'providerConfig': {'note': 'harmless'}");
    assertThat(manager.vms()).isEqualTo(first);
    assertThat(list(Mcm.CLASSES).get(0).json().at("/providerSpec/config/note").asText())
        .isEqualTo("harmless");

    reconciled(worker, "'providerConfig': {'disk': 'fast'}");
    assertThat(manager.vms()).hasSize(1).doesNotContainAnyElementsOf(first);
    assertThat(list(Mcm.CLASSES).stream().filter(each -> !each.isDeleting())).hasSize(1);
    assertThat(list(Mcm.SECRETS).stream().filter(each -> !each.isDeleting())).hasSize(1);
  }

  @Test
  void aScaleDownDuringAWriteIsNotUndone() {
    Worker worker = created(ACME, "");
    manager.autoscale(name(1), 4);
    seed.faults()
        .beforeNext(
            request -> request.isWrite() && request.path().contains("/machinedeployments/"),
            () -> manager.autoscale(name(1), 2));

    reconciled(worker, "'maximum': 3, 'maxSurge': 2");

    assertThat(deployment().at("/spec/replicas").asInt()).isEqualTo(2);
    assertThat(deployment().at("/spec/strategy/rollingUpdate/maxSurge").asInt()).isEqualTo(2);
  }

  @Test
  void aRollIsReportedBeforeTheWaitAndEndsThoughTheOldSetIsGone() {
    Worker worker = created(ACME, "");
    manager.hold("");
    seed.requestReconcile(worker, pools("'machineType': 'large', 'maximum': 3"));
    Worker waiting =
        seed.await(
            worker,
            "report its deployments",
            now -> now.status().machineDeployments().get(0).maximum() == 3);
    assertThat(waiting.lastOperation().orElseThrow().state()).isEqualTo(OperationState.PROCESSING);
    assertThat(list(Mcm.CLASSES)).hasSize(2).noneMatch(AnyObject::isDeleting);

    manager.release();

    seed.awaitSucceeded(worker, RECONCILE);
    manager.sync();
    assertThat(list(Mcm.SETS)).hasSize(1);
  }

  @Test
  @Tag("slow")
  void preservedMachinesDoNotEndTheWaitInMidRoll() {
    Worker worker = created(ACME.withWaitLimit(Duration.ofSeconds(2)), "");
    manager.pause();
    String status =
        "{\"status\": {\"replicas\": 2, \"updatedReplicas\": %d, \"unavailableReplicas\": 1,"
            + " \"preservedFailedReplicas\": 1}}";
    String path = Mcm.DEPLOYMENTS.kind().path(key()) + "/status";
    api.send("PATCH", path, "application/merge-patch+json", status.formatted(1));

    seed.requestReconcile(worker, pools("'maximum': 3"));
    assertThat(seed.awaitError(worker).description())
        .contains(
            "retry failed with context deadline exceeded, last error: Waiting until machines are"
                + " available",
            "1 preserved failed");

    api.send("PATCH", path, "application/merge-patch+json", status.formatted(2));
    seed.awaitSucceeded(worker, RECONCILE);
  }

  @Test
  void warnsOnceOfZonesThatAreLeftWithoutSurge() {
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    var logger = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(Planner.class);
    log.start();
    logger.addAppender(log);
    try {
      reconciled(created(ACME, "'zones': ['x', 'y', 'z']"), "'zones': ['x', 'y', 'z']");
    } finally {
      logger.detachAppender(log);
    }

    assertThat(list(Mcm.DEPLOYMENTS))
        .map(each -> each.json().at("/spec/strategy/rollingUpdate/maxSurge").asInt())
        .containsExactly(1, 0, 0);
    assertThat(log.list)
        .map(ILoggingEvent::getFormattedMessage)
        .noneMatch(line -> line.contains("for zone x"))
        .filteredOn(line -> line.contains("for zone y"))
        .hasSize(1);
  }

  @Test
  void whatAPoolDropsVanishesAndWhatOthersWroteStays() {
    Worker worker =
        created(
            ACME,
            "'clusterAutoscaler': {'scaleDownUnneededTime': '20m'}, 'labels': {'team': 'a'},"
                + " 'machineControllerManager': {'machineDrainTimeout': '1h'}");
    assertThat(deployment().toString())
        .contains("scale-down-unneeded-time\":\"20m0s", "\"team\"", "\"drainTimeout\":\"1h0m0s");
    patchDeployment(
        "{'metadata': {'annotations': {'theirs': 'x'}}, 'spec': {'template': {'metadata':"
            + " {'annotations': {'rolled': 'x'}}}}}");

    reconciled(worker, "");

    assertThat(deployment().toString())
        .doesNotContain("scale-down-unneeded-time", "\"team\"", "drainTimeout")
        .contains("\"theirs\"", "\"rolled\"");
  }

  @Test
  void classesReferToTheCredentialsAndHoldNoCopy() {
    created(ACME, "");

    assertThat(list(Mcm.CLASSES).get(0).field(ObjectKey.class, "credentialsSecretRef"))
        .contains(new ObjectKey(seed.namespace(), "cloudprovider"));
    assertThat(SecretData.of(list(Mcm.SECRETS).get(0)).keys()).containsExactly("userData");
  }

  @Test
  void theManagerStartsOnlyWhenTheMachinesAreRestored() {
    Worker worker = created(ACME, "");
    manager.autoscale(name(1), 3);
    Set<String> vms = manager.vms();
    Handover<Worker> handover = seed.migrate(worker);
    int before = seed.requests().size();

    seed.awaitSucceeded(seed.restore(handover), RESTORE);

    assertThat(manager.vms()).hasSize(3).isEqualTo(vms);
    assertThat(
            seed.requests().stream()
                .skip(before)
                .filter(ApiRequest::isWrite)
                .map(request -> request.path().replaceAll(".*/|\\?.*", "")))
        .containsSubsequence(
            "secrets",
            "machineclasses",
            "machinesets",
            "machines",
            "machines",
            "machines",
            "machinedeployments",
            "scale");
  }

  @Test
  void aRepeatedRestoreBringsBackNoRemovedMachine() {
    Worker worker = created(ACME, "");
    manager.autoscale(name(1), 3);
    Worker restored = seed.restore(seed.migrate(worker));
    seed.await(
        restored,
        "succeed",
        now -> now.lastOperation().filter(last -> last.succeeded()).isPresent());
    manager.autoscale(name(1), 1);
    int before = seed.requests().size();

    seed.patchStatus(restored, "lastOperation: {state: Error}");
    seed.requestOperation(restored, "restore");
    seed.awaitSucceeded(restored, RESTORE);

    assertThat(seed.requests().stream().skip(before))
        .noneMatch(request -> request.isWrite() && request.path().contains("machine.sapcloud.io"));
    assertThat(manager.vms()).hasSize(1);
  }

  @Test
  @Tag("slow")
  void aHibernatedShootIsRestoredFromAnEmptyStateAndWakesUp() {
    Worker worker = created(ACME, "");
    seed.setHibernation(true, false);
    reconciled(worker, "");
    assertThat(manager.vms()).isEmpty();
    assertThat(managerReplicas()).isZero();
    seed.hibernate();
    seed.migrate(worker);

    Worker restored = restoreFrom("state: {}");
    seed.awaitSucceeded(restored, RESTORE);
    assertThat(managerReplicas()).isZero();

    seed.wakeUp();
    seed.scaleMachineManager(1);
    reconciled(restored, "");
    assertThat(manager.vms()).hasSize(1);
  }

  @Test
  void anUnreadableOrDoubtfulStateStopsTheRestoreBeforeAnyWrite() {
    seed.scaleMachineManager(0);
    seed.gardenerVersion("v1.133.2");
    start(ACME);

    Worker worker = restoreFrom("state: {state: bm90IGd6aXA=}");
    awaitError(worker, "status.state: failed decoding machine state");
    seed.patchStatus(worker, "state: null");
    awaitError(worker, "--gardener-version");

    assertThat(list(Mcm.SECRETS)).isEmpty();
    assertThat(managerReplicas()).isZero();
  }

  @Test
  void anAbsentStateIsLookedUpInTheGarden() throws IOException {
    FakeContext<Worker> context =
        FakeContext.of(Worker.class, "pools: []").withGardenerVersion("v1.134.0");
    assertThat(MachineState.load(context.resource(), context).machineDeployments()).isEmpty();

    context
        .withGardenClient(seed.client())
        .withCluster(
            "spec: {shoot: {metadata: {name: app, namespace: %s}}}".formatted(seed.namespace()));
    assertThatThrownBy(() -> MachineState.load(context.resource(), context))
        .hasMessageContaining("has no ShootState");

    seed.install(ShootState.class);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write("{\"machineDeployments\": {\"a\": {\"replicas\": 2}}}".getBytes(UTF_8));
    }
    api.create(
        ResourceKind.untyped(ShootState.class),
        seed.namespace(),
        json(
            "{'metadata': {'name': 'app'}, 'spec': {'gardener': [{'name': 'machine-state', 'type': 'machine-state', 'data': {'state': '%s'}}]}}"
                .formatted(Base64.getEncoder().encodeToString(packed.toByteArray()))));
    assertThat(MachineState.load(context.resource(), context).machineDeployments())
        .containsOnlyKeys("a");
  }

  @io.fabric8.kubernetes.model.annotation.Group(Shoot.GROUP)
  @Version(Shoot.VERSION)
  static final class ShootState extends ApiObject implements Namespaced {
    @com.fasterxml.jackson.annotation.JsonCreator(
        mode = com.fasterxml.jackson.annotation.JsonCreator.Mode.DELEGATING)
    ShootState(AnyObject source) {
      super(source);
    }
  }

  @Test
  void badInputInOnePoolNamesItsFieldAndTouchesNoPool() {
    Worker worker = created(ACME, "");
    int before = seed.requests().size();

    Map.of(
            "'maxSurge': 'x%'", "maxSurge",
            "'volume': {'size': 'big'}", "volume.size",
            "'minimum': 5", "minimum",
            "'machineImage': {'version': '3.0'}",
                "machineImage: could not find machine image for os/3.0",
            "'userDataSecretRef': {'name': 'user-data', 'key': 'other'}",
                "userDataSecretRef: user data secret user-data")
        .forEach(
            (fault, field) -> {
              seed.requestReconcile(
                  worker,
                  "pools: [%s, %s]"
                      .formatted(pool("'machineType': 'large'"), pool("'name': 'b', " + fault)));
              awaitError(worker, "worker pool \"b\": " + field);
            });

    assertThat(seed.requests().stream().skip(before).filter(ApiRequest::isWrite))
        .allMatch(
            request -> request.path().contains("/workers/") || request.path().contains("/events"));
  }

  @Test
  void aWorkerThatWasNeverValidCanBeDeleted() {
    start(ACME);
    Worker worker = seed.create(Worker.class, pools("'machineImage': {'version': '3.0'}"));
    awaitError(worker, "could not find machine image");

    seed.deleteAndAwaitGone(worker);
  }

  @Test
  void aFailedMachineEndsTheWaitsWithTheCloudsWords() {
    Worker worker = created(ACME, "");
    manager.fail("", "quota exceeded");

    seed.requestReconcile(worker, pools("'minimum': 2"));
    awaitError(worker, "machine(s) failed: 1 error occurred");
    seed.delete(worker);
    awaitError(worker, "failed: quota exceeded");

    manager.release();
    seed.awaitGone(worker);
    assertThat(manager.vms()).isEmpty();
  }

  @Test
  void aRemovedZoneLosesItsMachines() {
    Worker worker = created(ACME, "'minimum': 2, 'zones': ['x', 'y']");

    reconciled(worker, "");

    assertThat(list(Mcm.DEPLOYMENTS)).map(AnyObject::name).containsExactly(name(1));
    assertThat(manager.vms()).hasSize(1);
  }

  @Test
  void theEndOfAManualUpdateIsReportedUnasked() {
    String manual = "'updateStrategy': 'ManualInPlaceUpdate', 'maxSurge': 0, 'maxUnavailable': 1";
    Worker worker = created(ACME, manual);
    Worker.InPlaceUpdates first = requireNonNull(worker.status().inPlaceUpdates());

    assertThat(
            reconciled(worker, manual + ", 'machineImage': {'version': '2.0'}")
                .status()
                .inPlaceUpdates())
        .isEqualTo(first);
    manager.selectForUpdate(manager.machines().get(0).name());

    Worker updated =
        seed.await(
            worker, "report the update", now -> !first.equals(now.status().inPlaceUpdates()));
    assertThat(requireNonNull(updated.status().inPlaceUpdates()).workerPoolToHashMap())
        .containsOnlyKeys("a");
  }

  @Test
  void aStuckManagerIsRestarted() {
    Worker worker = created(ACME, "");
    seed.stop();
    manager.pause();
    api.createOrPatch(
        ResourceKind.untyped(ServiceAccount.class),
        new ObjectKey(seed.namespace(), "default"),
        account -> {});
    api.create(
        new PodBuilder()
            .withNewMetadata()
            .withNamespace(seed.namespace())
            .withName("manager")
            .addToLabels("role", Mcm.NAME)
            .endMetadata()
            .withNewSpec()
            .addNewContainer()
            .withName("main")
            .withImage("manager")
            .endContainer()
            .endSpec()
            .build());
    start(
        ACME.withWaitLimit(Duration.ofMillis(300))
            .withClock(Clock.offset(Clock.systemUTC(), Duration.ofMinutes(3))));

    seed.requestReconcile(worker, pools("'machineType': 'large'"));

    awaitError(worker, "to create the updated machine set");
    assertThat(list(Source.all(Pod.class).untyped())).isEmpty();
  }

  @Test
  void aProviderCanOverrideNamesZonesAndCapacity() {
    created(
        Machines.of(
                "Acme",
                (pool, zone, context) ->
                    new MachineSpec(Map.of("zone", zone))
                        .withDeploymentName("own")
                        .withClassName(hash -> "class-" + hash)
                        .withClassLabels(Map.of("os", "x"))
                        .withCapacity(Map.of("cpu", new Quantity("8")))
                        .withVirtualCapacity(Map.of("slots", new Quantity("2"))))
            .withRegionAsDefaultZone(),
        "'zones': null");

    assertThat(list(Mcm.DEPLOYMENTS)).map(AnyObject::name).containsExactly("own");
    AnyObject machineClass = list(Mcm.CLASSES).get(0);
    assertThat(machineClass.name()).matches("class-[0-9a-f]{5}");
    assertThat(machineClass.labels()).containsEntry("os", "x");
    assertThat(machineClass.json().get("nodeTemplate"))
        .isEqualTo(
            json(
                "{'capacity': {'cpu': '8'}, 'virtualCapacity': {'slots': '2'}, 'instanceType':"
                    + " 'small', 'region': 'region-1', 'zone': 'region-1', 'architecture':"
                    + " 'amd64'}"));
  }
}

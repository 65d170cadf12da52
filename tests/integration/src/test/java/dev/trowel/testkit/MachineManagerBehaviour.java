package dev.trowel.testkit;

import static dev.trowel.testkit.internal.machines.MachineKind.CLASS;
import static dev.trowel.testkit.internal.machines.MachineKind.DEPLOYMENT;
import static dev.trowel.testkit.internal.machines.MachineKind.MACHINE;
import static dev.trowel.testkit.internal.machines.MachineKind.SECRET;
import static dev.trowel.testkit.internal.machines.MachineKind.SET;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.internal.Yaml;
import dev.trowel.testkit.internal.machines.MachineKind;
import dev.trowel.testkit.internal.machines.MachineMigration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;

/**
 * What the Worker actuator relies on in machine-controller-manager and its driver. {@code
 * MachineManagerTest} runs these tests against the kit's stand-in, and {@code tests/interop}
 * against the real programs. Where the two disagree, the stand-in is wrong.
 */
abstract class MachineManagerBehaviour {
  static final String CLASS_B = "template: {spec: {class: {name: b}}}";
  static final String IN_PLACE =
      "strategy: {type: InPlaceUpdate, rollingUpdate: null, inPlaceUpdate: {maxSurge: 0,"
          + " maxUnavailable: 1, orchestrationType: %s}}";
  private static final String PHASE = "/status/currentStatus/phase";

  ApiClient api;
  String namespace;

  /** The VMs, by the names of their Machines. */
  abstract Set<String> vms();

  /** Keeps new Machines from joining the cluster. */
  abstract void holdNewMachines();

  abstract void releaseMachines();

  /** Has the cloud refuse to create VMs, and returns a part of its message. */
  abstract String refuseNewVms();

  abstract void selectForUpdate(String machine);

  abstract void stopManager();

  abstract void startManager();

  abstract ConditionFactory await();

  @Test
  void aDeploymentGetsMachinesAndGoesFromTheBottomUp() {
    deployAndAwait(1);

    assertThat(get(DEPLOYMENT, "pool").generation()).as("raised by the first write").isEqualTo(2);
    AnyObject machine = all(MACHINE).get(0);
    assertThat(machine.labels()).containsKey("node").containsEntry("name", "pool");
    assertThat(machine.json().at("/spec/providerID").asText()).isNotEmpty();
    assertThat(List.of(machine, all(SET).get(0), get(DEPLOYMENT, "pool"), get(CLASS, "a")))
        .allMatch(it -> it.finalizers().equals(List.of(MachineKind.FINALIZER)));
    assertThat(get(CLASS, "b").finalizers()).isEmpty();
    assertThat(List.of(get(SECRET, "data"), get(SECRET, "cloudprovider")))
        .allMatch(it -> it.finalizers().equals(List.of(MachineKind.SECRET_FINALIZER)));

    api.delete(get(DEPLOYMENT, "pool"));
    await().until(() -> all(DEPLOYMENT).isEmpty());
    assertThat(all(SET)).isEmpty();
    assertThat(all(MACHINE)).isEmpty();
    assertThat(vms()).isEmpty();
    all(CLASS).forEach(api::delete);
    await()
        .until(() -> all(CLASS).isEmpty() && get(SECRET, "cloudprovider").finalizers().isEmpty());
  }

  @Test
  void aScaleUpIsFirstReportedWithTheOldCounts() {
    deployAndAwait(1, "strategy: {rollingUpdate: {maxUnavailable: 1}}");
    Set<String> before = vms();
    holdNewMachines();

    try (History history = new History(DEPLOYMENT)) {
      deploy("replicas: 2");
      JsonNode first = history.firstStatusOf(get(DEPLOYMENT, "pool").generation());

      assertThat(first.path("replicas").asInt()).isEqualTo(1);
      assertThat(first.path("updatedReplicas").asInt()).isEqualTo(1);
      assertThat(first.path("availableReplicas").asInt()).isEqualTo(1);
      assertThat(first.path("unavailableReplicas").asInt()).isZero();
    }
    await().until(() -> count("replicas") == 2 && count("unavailableReplicas") == 1);
    releaseMachines();
    awaitAvailable(2);
    assertThat(vms()).hasSize(2).containsAll(before);
  }

  @Test
  void aRollKeepsTheOldMachineUntilTheNewOneRuns() {
    deployAndAwait(1);
    Set<String> before = vms();
    holdNewMachines();

    deploy(CLASS_B);
    await().until(() -> count("unavailableReplicas") == 1 && vms().size() == 2);
    assertThat(all(MACHINE)).noneMatch(AnyObject::isDeleting);
    releaseMachines();

    await().until(() -> sorted("/spec/class/name").equals(List.of("b")) && all(SET).size() == 1);
    awaitAvailable(1);
    assertThat(vms()).hasSize(1).doesNotContainAnyElementsOf(before);
  }

  @Test
  void timeoutsAndNodeLabelsReplaceNoMachine() {
    deployAndAwait(1);
    Set<String> before = vms();

    deploy("template: {spec: {drainTimeout: 1m0s, nodeTemplate: {metadata: {labels: {a: b}}}}}");
    deployAndAwait(2);

    assertThat(all(SET)).hasSize(1);
    assertThat(vms()).hasSize(2).containsAll(before);
  }

  @Test
  void aFailureIsStillReportedForTheSpecThatEndsIt() {
    String refusal = refuseNewVms();
    deploy(pool("pool", 1));
    await().until(() -> status().has("failedMachines"));
    assertThat(status().at("/failedMachines/0/lastOperation/type").asText()).isEqualTo("Create");
    assertThat(status().at("/failedMachines/0/lastOperation/description").asText())
        .contains(refusal);
    assertThat(sorted(PHASE)).containsExactly("CrashLoopBackOff");

    try (History deployments = new History(DEPLOYMENT);
        History machines = new History(MACHINE)) {
      deploy("replicas: 0");
      JsonNode first = deployments.firstStatusOf(get(DEPLOYMENT, "pool").generation());
      assertThat(first.path("failedMachines")).hasSize(1);

      // Even a Machine without a VM takes the steps of a deletion.
      await()
          .until(
              () ->
                  machines.versions.stream()
                      .anyMatch(it -> it.at(PHASE).asText().equals("Terminating")));
      await().until(() -> !status().has("failedMachines"));
    }
  }

  @Test
  void anUpdateInPlaceLeavesAMachineItsVmAndItsClass() {
    deployAndAwait(1, IN_PLACE.formatted("Auto"));
    Set<String> before = vms();

    deploy(CLASS_B);
    awaitAvailable(1);
    api.delete(get(CLASS, "a"));

    await().until(() -> all(SET).size() == 1);
    assertThat(all(SET).get(0).json().at("/spec/template/spec/class/name").asText()).isEqualTo("b");
    assertThat(sorted("/spec/class/name")).containsExactly("a");
    assertThat(get(CLASS, "a").isDeleting()).isTrue();
    assertThat(vms()).isEqualTo(before);
  }

  @Test
  void aManualUpdateTakesOnlySelectedMachines() {
    deployAndAwait(2, IN_PLACE.formatted("Manual"));
    Set<String> before = vms();
    deploy(CLASS_B);
    await().until(() -> updateSteps().equals(List.of("CandidateForUpdate", "CandidateForUpdate")));
    await().until(() -> count("updatedReplicas") == 0);

    selectForUpdate(before.iterator().next());

    await().until(() -> count("updatedReplicas") == 1);
    await().until(() -> updateSteps().equals(List.of("CandidateForUpdate", "UpdateSuccessful")));
    assertThat(vms()).isEqualTo(before);
  }

  @Test
  void aMachineWithoutItsClassIsNeitherStartedNorDeleted() {
    put(
        DEPLOYMENT,
        "stuck",
        "spec: " + Yaml.object(pool("stuck", 1).replace("name: a", "name: c")));
    await().until(() -> all(MACHINE).size() == 1);
    // The Machine of another deployment shows how long these things take.
    deployAndAwait(1);
    assertThat(sorted(PHASE)).containsExactly("", "Running");
    assertThat(vms()).hasSize(1);

    put(DEPLOYMENT, "stuck", "spec: {replicas: 0}");
    await().until(() -> all(MACHINE).stream().anyMatch(AnyObject::isDeleting));
    deploy("replicas: 0");
    await().until(() -> vms().isEmpty());
    assertThat(all(MACHINE)).anyMatch(it -> it.name().startsWith("stuck"));
  }

  @Test
  void restoredObjectsAreAdoptedAndAVmWithoutAMachineIsDeleted() {
    deployAndAwait(2);
    AnyObject set = all(SET).get(0);
    AnyObject machine = all(MACHINE).get(0);
    stopManager();
    new MachineMigration(api, namespace).clear();
    assertThat(vms()).hasSize(2);

    createClasses();
    restore(SET, set, "spec: {replicas: 1}");
    restore(MACHINE, machine, "{}");
    deploy(pool("pool", 1));
    startManager();

    awaitAvailable(1);
    await().until(() -> vms().equals(Set.of(machine.name())));
    assertThat(all(SET)).map(AnyObject::name).containsExactly(set.name());
    assertThat(sorted("/metadata/ownerReferences/0/name")).containsExactly(set.name());
  }

  /** Creates the classes {@code a} and {@code b}. The Secret {@code cloudprovider} must exist. */
  void createClasses() {
    put(SECRET, "data", "stringData: {userData: boot}");
    for (String name : List.of("a", "b")) {
      put(
          CLASS,
          name,
          """
          provider: local
          providerSpec: {image: %1$s, namespace: %2$s}
          secretRef: {name: data, namespace: %2$s}
          credentialsSecretRef: {name: cloudprovider, namespace: %2$s}
          """
              .formatted(name, namespace));
    }
  }

  /** The spec of a deployment of the class {@code a}. */
  static String pool(String name, int replicas) {
    return """
    replicas: %2$d
    revisionHistoryLimit: 0
    selector: {matchLabels: {name: %1$s}}
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
    template: {metadata: {labels: {name: %1$s}}, spec: {class: {kind: MachineClass, name: a}}}
    """
        .formatted(name, replicas);
  }

  /** Patches the spec of the deployment {@code pool}. */
  void deploy(String spec) {
    put(DEPLOYMENT, "pool", "spec: " + Yaml.object(spec));
  }

  void put(MachineKind kind, String name, String patch) {
    api.createOrPatch(
        kind.resource,
        new ObjectKey(namespace, name),
        json -> json.setAll(MergePatch.apply(json, Yaml.object(patch))));
  }

  AnyObject get(MachineKind kind, String name) {
    return api.get(kind.resource, new ObjectKey(namespace, name)).orElseThrow();
  }

  List<AnyObject> all(MachineKind kind) {
    return kind.list(api, namespace);
  }

  /** A field of each Machine. */
  List<String> sorted(String pointer) {
    return all(MACHINE).stream().map(it -> it.json().at(pointer).asText()).sorted().toList();
  }

  JsonNode status() {
    return get(DEPLOYMENT, "pool").json().path("status");
  }

  int count(String field) {
    return status().path(field).asInt();
  }

  private void deployAndAwait(int replicas, String... patches) {
    ObjectNode spec = Yaml.object(pool("pool", replicas));
    for (String patch : patches) {
      spec = MergePatch.apply(spec, Yaml.object(patch));
    }
    deploy(spec.toString());
    awaitAvailable(replicas);
  }

  private void awaitAvailable(int replicas) {
    await()
        .untilAsserted(
            () -> {
              AnyObject deployment = get(DEPLOYMENT, "pool");
              JsonNode status = deployment.json().path("status");
              assertThat(status.path("observedGeneration").asLong())
                  .isEqualTo(deployment.generation());
              assertThat(List.of("replicas", "updatedReplicas", "availableReplicas"))
                  .as("%s", status)
                  .allMatch(field -> status.path(field).asInt() == replicas);
            });
  }

  /** Creates an object as a restore does, with neither an owner nor a status. */
  private void restore(MachineKind kind, AnyObject saved, String patch) {
    ObjectNode json = MergePatch.apply(saved.json().retain("metadata", "spec"), Yaml.object(patch));
    json.withObjectProperty("metadata").retain("name", "labels", "annotations");
    api.create(kind.resource, namespace, json);
  }

  private List<String> updateSteps() {
    return all(MACHINE).stream()
        .flatMap(machine -> machine.json().at("/status/conditions").valueStream())
        .filter(condition -> condition.path("type").asText().equals("InPlaceUpdate"))
        .map(condition -> condition.path("reason").asText())
        .sorted()
        .toList();
  }

  /** Each version that the objects of a kind have from now on, however briefly. */
  private final class History implements AutoCloseable {
    final List<JsonNode> versions = new CopyOnWriteArrayList<>();
    private final RunningControllers watch;

    History(MachineKind kind) {
      Cache.Listener<AnyObject> listener =
          (before, after) -> versions.add((after == null ? before : after).json());
      watch =
          Controllers.start(
              api.fabric8(),
              Controller.of(
                  "history", List.of(), it -> it.cache(kind.in(namespace)).listen(listener)));
      await().until(() -> !versions.isEmpty());
    }

    JsonNode firstStatusOf(long generation) {
      return await()
          .until(
              () ->
                  versions.stream()
                      .map(version -> version.path("status"))
                      .filter(status -> status.path("observedGeneration").asLong() == generation)
                      .findFirst(),
              Optional::isPresent)
          .orElseThrow();
    }

    @Override
    public void close() {
      watch.close();
    }
  }
}

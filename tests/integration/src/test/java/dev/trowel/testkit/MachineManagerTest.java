package dev.trowel.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.internal.Yaml;
import dev.trowel.testkit.internal.machines.MachineKind;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@WithSeed
class MachineManagerTest {
  private static final String POOL =
      """
      replicas: 3
      selector: {matchLabels: {name: pool}}
      strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
      template: {metadata: {labels: {name: pool}}, spec: {class: {kind: MachineClass, name: a}}}
      """;
  private static final String CLASS_B = "template: {spec: {class: {name: b}}}";
  private static final String IN_PLACE =
      "strategy: {type: InPlaceUpdate, inPlaceUpdate: {maxUnavailable: 1, orchestrationType: %s}}";

  private TestSeed seed;

  @BeforeEach
  void createClasses(TestSeed own) {
    seed = own;
    MachineKind.install(seed.api);
    put(MachineKind.SECRET, "data", "stringData: {userData: boot}");
    for (String name : List.of("a", "b")) {
      put(
          MachineKind.CLASS,
          name,
          "{providerSpec: {size: %s}, secretRef: {name: data}, credentialsSecretRef: {name: cloudprovider}}"
              .formatted(name));
    }
  }

  @Test
  void aRollStaysWithinItsSurgeAndLeavesOneSet() {
    MachineManager manager = seed.machineManager();
    Cloud cloud = new Cloud();
    manager.setCloud(cloud);
    deploy(POOL);
    await(() -> count("availableReplicas") == 3);
    assertEquals(Set.of("a boot"), Set.copyOf(cloud.vms.values()));
    cloud.sizes.clear();

    deploy(CLASS_B);

    manager.sync();
    assertEquals(3, count("replicas"));
    assertEquals(3, count("updatedReplicas"));
    assertEquals(List.of(4, 3, 4, 3, 4, 3), cloud.sizes);
    assertEquals(Set.of("b boot"), Set.copyOf(cloud.vms.values()));
    assertEquals(1, all(MachineKind.SET).size());
    assertEquals("NewMachineSetAvailable", status().at("/conditions/1/reason").asText());
    assertEquals(List.of(), get(MachineKind.CLASS, "a").finalizers());
    assertEquals(List.of(MachineKind.FINALIZER), get(MachineKind.CLASS, "b").finalizers());
  }

  @Test
  void timeoutsAndTheAutoscalerReplaceNoMachine() {
    MachineManager manager = started(POOL);
    Set<String> before = manager.vms();

    deploy("template: {spec: {drainTimeout: 1m0s, nodeTemplate: {metadata: {labels: {a: b}}}}}");
    manager.autoscale("pool", 4);

    assertEquals(4, count("availableReplicas"));
    assertTrue(manager.vms().containsAll(before));
  }

  @Test
  void aHeldMachineStopsTheRoll() {
    MachineManager manager = started(POOL);
    manager.hold("pool");
    deploy(CLASS_B);
    manager.sync();

    assertEquals(
        List.of("Pending", "Running", "Running", "Running"), sorted("/status/currentStatus/phase"));
    assertEquals(1, count("unavailableReplicas"));
    manager.release();
    assertEquals(List.of("b", "b", "b"), sorted("/spec/class/name"));
  }

  @Test
  void aMachineRunsOnceItsBootTimeIsOver() {
    seed.machineManager().setBootTime(Duration.ofHours(1));
    MachineManager manager = started(POOL);
    assertEquals(0, count("availableReplicas"));
    assertEquals("False", status().at("/conditions/0/status").asText());

    manager.setBootTime(Duration.ofMillis(200));
    manager.autoscale("pool", 4);

    await(() -> count("availableReplicas") == 1);
  }

  @Test
  void theCloudsErrorsShowInTheDeployment() {
    MachineManager manager = seed.machineManager();
    manager.fail("pool", "quota exceeded");
    started(POOL);
    assertEquals(
        "quota exceeded", status().at("/failedMachines/2/lastOperation/description").asText());
    assertEquals(Collections.nCopies(3, "CrashLoopBackOff"), sorted("/status/currentStatus/phase"));
    manager.release();
    assertFalse(status().has("failedMachines"));

    manager.fail("", "locked");
    manager.autoscale("pool", 2);

    assertEquals("Delete", status().at("/failedMachines/0/lastOperation/type").asText());
    assertEquals(3, manager.vms().size());
  }

  @Test
  void anOverdueMachineIsPreservedOrReplaced() {
    MachineManager manager = seed.machineManager();
    manager.setBootTime(Duration.ofHours(1));
    started(POOL, "{replicas: 2, autoPreserveFailedMachineMax: 1}");
    Set<String> first = manager.vms();
    manager.setBootTime(Duration.ZERO);

    first.forEach(name -> put(MachineKind.MACHINE, name, "spec: {creationTimeout: 0s}"));
    manager.sync();

    assertEquals(1, count("preservedFailedReplicas"));
    assertEquals(List.of("Failed", "Running"), sorted("/status/currentStatus/phase"));
    assertNotEquals(first, manager.vms());
  }

  @Test
  void anUpdateInPlaceKeepsTheVms() {
    MachineManager manager = started(POOL, IN_PLACE.formatted("Auto"));
    Set<String> before = manager.vms();
    manager.hold("");
    deploy(CLASS_B);
    manager.sync();
    assertEquals(
        List.of("CandidateForUpdate", "CandidateForUpdate", "ReadyForUpdate"),
        sorted("/status/conditions/0/reason"));

    manager.release();

    assertEquals(3, count("updatedReplicas"));
    assertEquals(before, manager.vms());
  }

  @Test
  void aManualUpdateTakesOnlySelectedMachines() {
    MachineManager manager = started(POOL, IN_PLACE.formatted("Manual"));
    Set<String> before = manager.vms();
    deploy(CLASS_B);
    manager.sync();
    assertEquals(0, count("updatedReplicas"));

    manager.selectForUpdate(before.iterator().next());

    assertEquals(List.of("a", "a", "a"), sorted("/spec/class/name"));
    assertEquals(1, count("updatedReplicas"));
    assertEquals(before, manager.vms());
  }

  @Test
  void itRestsWhileScaledDownAndDeletesFromTheBottomUp() {
    MachineManager manager = started(POOL);
    seed.machineMigration().stop(seed.timeout());
    all(MachineKind.DEPLOYMENT).forEach(seed.api::delete);
    all(MachineKind.CLASS).forEach(seed.api::delete);
    manager.sync();
    assertEquals(3, manager.vms().size());
    assertEquals(
        List.of(MachineKind.SECRET_FINALIZER),
        get(MachineKind.SECRET, "cloudprovider").finalizers());

    seed.scaleMachineManager(1);

    await(() -> get(MachineKind.SECRET, "cloudprovider").finalizers().isEmpty());
    manager.sync();
    MachineKind.custom().forEach(kind -> assertEquals(List.of(), all(kind)));
    assertEquals(Set.of(), manager.vms());
  }

  @Test
  void aChangedSpecIsFirstReportedWithTheOldCountsAndFailures() {
    seed.machineManager().fail("", "quota exceeded");
    MachineManager manager = started(POOL);
    assertEquals(2, count("observedGeneration"), "the first write raises the generation");
    manager.holdAfterObserving();

    manager.autoscale("pool", 0);

    assertEquals(3, count("observedGeneration"));
    assertEquals(3, count("replicas"));
    assertEquals(3, status().path("failedMachines").size());
    manager.release();
    assertEquals(0, count("replicas"));
  }

  @Test
  void aMachineWithoutItsClassIsNeitherStartedNorDeleted() {
    MachineManager manager = started(POOL, "{replicas: 1, template: {spec: {class: {name: c}}}}");
    assertEquals(List.of(""), sorted("/status/currentStatus/phase"));
    manager.autoscale("pool", 0);
    assertEquals(1, manager.machines().size());

    put(MachineKind.CLASS, "c", "providerSpec: {}");

    await(() -> manager.machines().isEmpty());
  }

  @Test
  void aMachineWithoutAVmTakesTheDeletionTimeToo() {
    MachineManager manager = seed.machineManager();
    manager.fail("", "quota exceeded");
    manager.setDeletionTime(Duration.ofHours(1));
    started(POOL, "replicas: 1").autoscale("pool", 0);

    manager.release();

    assertEquals(List.of("Terminating"), sorted("/status/currentStatus/phase"));
    assertFalse(status().has("failedMachines"));
  }

  @Test
  void aVmWithoutAMachineIsDeleted() {
    MachineManager manager = started(POOL);
    seed.machineMigration().leave(seed.timeout());
    put(MachineKind.CLASS, "a", "providerSpec: {}");
    manager.sync();
    assertEquals(3, manager.vms().size());

    seed.scaleMachineManager(1);

    await(() -> manager.vms().isEmpty());
  }

  @Test
  void oneManagerServesAllNamespaces() {
    // On a server of its own, or it would take the machines of other tests.
    var client = seed.shoot().client();
    try (MachineManager manager = MachineManager.serve(client);
        Gardenlet one = Gardenlet.forShoot(client, "one");
        Gardenlet two = Gardenlet.forShoot(client, "two")) {
      for (Gardenlet shoot : List.of(one, two)) {
        put(shoot, MachineKind.CLASS, "a", "providerSpec: {}");
        put(shoot, MachineKind.DEPLOYMENT, "pool", "spec: " + Yaml.object(POOL));
      }

      await(() -> manager.vms().size() == 6);
    }
  }

  private MachineManager started(String... specs) {
    MachineManager manager = seed.machineManager();
    manager.pause();
    List.of(specs).forEach(this::deploy);
    manager.resume();
    return manager;
  }

  private void deploy(String spec) {
    put(MachineKind.DEPLOYMENT, "pool", "spec: " + Yaml.object(spec));
  }

  private void put(MachineKind kind, String name, String patch) {
    put(seed, kind, name, patch);
  }

  private static void put(Gardenlet shoot, MachineKind kind, String name, String patch) {
    shoot.api.createOrPatch(
        kind.resource,
        new ObjectKey(shoot.namespace(), name),
        json -> json.setAll(MergePatch.apply(json, Yaml.object(patch))));
  }

  private AnyObject get(MachineKind kind, String name) {
    return seed.api.get(kind.resource, new ObjectKey(seed.namespace(), name)).orElseThrow();
  }

  private List<AnyObject> all(MachineKind kind) {
    return kind.list(seed.api, seed.namespace());
  }

  private List<String> sorted(String pointer) {
    return all(MachineKind.MACHINE).stream()
        .map(it -> it.json().at(pointer).asText())
        .sorted()
        .toList();
  }

  private JsonNode status() {
    return get(MachineKind.DEPLOYMENT, "pool").json().path("status");
  }

  private int count(String field) {
    return status().path(field).asInt();
  }

  private void await(BooleanSupplier condition) {
    assertTrue(seed.poll(condition), () -> status().toString());
  }

  private static final class Cloud implements MachineCloud {
    final Map<String, String> vms = new ConcurrentHashMap<>();
    final List<Integer> sizes = new CopyOnWriteArrayList<>();

    @Override
    public String create(String namespace, String machine, JsonNode machineClass, byte[] userData) {
      vms.put(
          machine,
          machineClass.at("/providerSpec/size").asText()
              + " "
              + new String(userData, StandardCharsets.UTF_8));
      sizes.add(vms.size());
      return "cloud:///" + machine;
    }

    @Override
    public void delete(String namespace, String machine) {
      vms.remove(machine);
      sizes.add(vms.size());
    }
  }
}

package dev.trowel.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.internal.Yaml;
import dev.trowel.testkit.internal.machines.MachineKind;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The stand-in behaves as the real machine manager does, and a test can control it. */
@WithSeed
class MachineManagerTest extends MachineManagerBehaviour {
  private static final String POOL = pool("pool", 3);

  private TestSeed seed;

  @BeforeEach
  void start(TestSeed own) {
    seed = own;
    api = seed.api;
    namespace = seed.namespace();
    seed.machineManager();
    createClasses();
  }

  @Override
  Set<String> vms() {
    return seed.machineManager().vms();
  }

  @Override
  void holdNewMachines() {
    seed.machineManager().hold("");
  }

  @Override
  void releaseMachines() {
    seed.machineManager().release();
  }

  @Override
  String refuseNewVms() {
    seed.machineManager()
        .setCloud(
            new MachineCloud() {
              @Override
              public String create(String in, String machine, JsonNode machineClass, byte[] data)
                  throws IOException {
                throw new IOException("quota exceeded");
              }

              @Override
              public void delete(String in, String machine) {}
            });
    return "quota exceeded";
  }

  @Override
  void selectForUpdate(String machine) {
    seed.machineManager().selectForUpdate(machine);
  }

  @Override
  void stopManager() {
    seed.machineMigration().stop(Duration.ofSeconds(30));
  }

  @Override
  void startManager() {
    seed.scaleMachineManager(1);
  }

  @Override
  ConditionFactory await() {
    return Awaitility.await().pollInterval(Duration.ofMillis(10));
  }

  @Test
  void aRollStaysWithinItsSurgeAndLeavesOneSet() {
    MachineManager manager = seed.machineManager();
    Cloud cloud = new Cloud();
    manager.setCloud(cloud);
    deploy(POOL);
    await().until(() -> count("availableReplicas") == 3);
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
  void aMachineRunsOnceItsBootTimeIsOver() {
    seed.machineManager().setBootTime(Duration.ofHours(1));
    MachineManager manager = started(POOL);
    assertEquals(0, count("availableReplicas"));
    assertEquals("False", status().at("/conditions/0/status").asText());

    manager.setBootTime(Duration.ofMillis(200));
    manager.autoscale("pool", 4);

    await().until(() -> count("availableReplicas") == 1);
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
  void itRestsWhileScaledDownAndDeletesFromTheBottomUp() {
    MachineManager manager = started(POOL);
    seed.machineMigration().stop(Duration.ofSeconds(30));
    all(MachineKind.DEPLOYMENT).forEach(seed.api::delete);
    all(MachineKind.CLASS).forEach(seed.api::delete);
    manager.sync();
    assertEquals(3, manager.vms().size());
    assertEquals(
        List.of(MachineKind.SECRET_FINALIZER),
        get(MachineKind.SECRET, "cloudprovider").finalizers());

    seed.scaleMachineManager(1);

    await().until(() -> get(MachineKind.SECRET, "cloudprovider").finalizers().isEmpty());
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
  @Tag("slow")
  void oneManagerServesAllNamespaces() {
    // On a server of its own, or it would take the machines of other tests.
    var client = seed.shoot().client();
    try (MachineManager manager = MachineManager.serve(client);
        Gardenlet one = Gardenlet.forShoot(client, "one");
        Gardenlet two = Gardenlet.forShoot(client, "two")) {
      for (Gardenlet shoot : List.of(one, two)) {
        putIn(shoot, MachineKind.CLASS, "a", "providerSpec: {}");
        putIn(shoot, MachineKind.DEPLOYMENT, "pool", "spec: " + Yaml.object(POOL));
      }

      await().until(() -> manager.vms().size() == 6);
    }
  }

  private MachineManager started(String... specs) {
    MachineManager manager = seed.machineManager();
    manager.pause();
    List.of(specs).forEach(this::deploy);
    manager.resume();
    return manager;
  }

  private static void putIn(Gardenlet shoot, MachineKind kind, String name, String patch) {
    shoot.api.createOrPatch(
        kind.resource,
        new ObjectKey(shoot.namespace(), name),
        json -> json.setAll(MergePatch.apply(json, Yaml.object(patch))));
  }

  private static final class Cloud implements MachineCloud {
    final Map<String, String> vms = new ConcurrentHashMap<>();
    final List<Integer> sizes = new CopyOnWriteArrayList<>();

    @Override
    public String create(String namespace, String machine, JsonNode machineClass, byte[] userData) {
      vms.put(
          machine,
          machineClass.at("/providerSpec/image").asText()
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

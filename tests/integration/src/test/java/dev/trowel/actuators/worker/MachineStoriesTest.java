package dev.trowel.actuators.worker;

import static dev.trowel.core.model.OperationType.CREATE;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.kinds.Worker;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.MachineCloud;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Tag;

/**
 * Plays random stories of spec edits, hibernation, slow machines, lagging watches and crashes. No
 * machine may be deleted unless the newest spec, or a changed hash, calls for it, and in the end
 * the shoot has what its spec says.
 *
 * <p>Each story prints its seed. With {@code -Dtrowel.storySeed=N} the first one has the seed N.
 */
class MachineStoriesTest extends MachinesFixture {
  private static final List<String> NAMES = List.of("a", "b", "c");
  private static final List<String> ZONES = List.of("x", "y");
  private static final List<String> WATCHES = List.of("/workers", "/clusters", "/machine");
  private static final Duration PATIENCE = Duration.ofMillis(250);

  private record Pool(String type, int minimum, int maximum, List<String> zones) {
    /** A zone's part of a number, where the first zones get the remainder. */
    int share(int total, String zone) {
      return (total + zones.size() - 1 - zones.indexOf(zone)) / zones.size();
    }
  }

  private record Spec(Map<String, Pool> pools, boolean hibernated) {}

  private record Vm(String pool, String zone, String type) {}

  private final Turns turns =
      new Turns(
          () -> seed.faults().releaseWatches(),
          Machines.of(
              "Acme",
              (pool, zone, context) ->
                  new MachineSpec(
                      Map.of("pool", pool.name(), "zone", zone, "type", pool.machineType()))));

  private final List<String> told = new ArrayList<>();
  private final Map<String, Vm> vms = new ConcurrentHashMap<>();

  /** The machines that were not being deleted at the last check. */
  private Set<String> alive = Set.of();

  /** The machines whose pool has had another hash than theirs at some time. */
  private final Set<String> outdated = new HashSet<>();

  private SplittableRandom random;
  private Worker worker;
  private Spec spec = new Spec(Map.of("a", new Pool("small", 2, 2, List.of("x"))), false);
  private Spec previous = spec;

  @RepeatedTest(3)
  @Tag("slow")
  void noMachineIsDeletedUnlessTheNewestSpecCallsForIt(RepetitionInfo run) throws Exception {
    play(Long.getLong("trowel.storySeed", 1) + run.getCurrentRepetition() - 1, 10);
  }

  @RepeatedTest(6)
  @Tag("slow")
  void norInLongerStories(RepetitionInfo run) throws Exception {
    play(Long.getLong("trowel.storySeed", 100) + run.getCurrentRepetition() - 1, 25);
  }

  private void play(long storySeed, int steps) throws InterruptedException {
    System.out.println("Playing the story with the seed " + storySeed);
    random = new SplittableRandom(storySeed);
    manager.setCloud(new Cloud());
    start(turns);
    worker = seed.awaitSucceeded(seed.create(Worker.class, yaml(spec)), CREATE);
    try {
      for (int i = 0; i < steps; i++) {
        if (seed.faults().isStopped()) {
          restart();
        }
        turns.take(
            () -> {
              checkDeletions();
              step();
            },
            PATIENCE);
      }
      checkEnd();
    } catch (AssertionError e) {
      throw new AssertionError(
          "the story with the seed %d failed after:%n%s"
              .formatted(storySeed, String.join("\n", told)),
          e);
    }
  }

  private void step() {
    switch (random.nextInt(13)) {
      case 0, 1, 2 -> request(edited());
      case 3 -> request(previous);
      case 4 -> request(new Spec(spec.pools(), !spec.hibernated()));
      case 5 -> {
        // The controller is left with a plan that is then taken back.
        told.add("hold the machines");
        manager.hold("");
        request(random.nextInt(3) == 0 ? new Spec(spec.pools(), !spec.hibernated()) : replaced());
      }
      case 6, 7 -> {
        lag();
        request(previous);
        releaseMachines();
      }
      case 8 -> releaseMachines();
      case 9 -> lag();
      case 10 -> {
        told.add("release the watches");
        seed.faults().releaseWatches();
      }
      case 11 -> {
        told.add("change the hibernation, and take that back while the Clusters' watch is held");
        seed.faults().releaseWatches();
        seed.setHibernation(!spec.hibernated(), false);
        manager.sync(); // Meanwhile the watch delivers the change.
        seed.faults().holdWatches(request -> request.path().contains("/clusters"));
        seed.setHibernation(spec.hibernated(), false);
        request(spec);
      }
      default -> {
        int write = 1 + random.nextInt(8);
        Fault crash = pick(List.of(Fault.STOP_BEFORE, Fault.STOP_AFTER));
        told.add(crash + " write " + write);
        seed.faults().injectAt(write, crash, ApiRequest::isWrite);
        request(edited());
      }
    }
  }

  private void lag() {
    String watch = pick(WATCHES);
    told.add("hold the watches of " + watch);
    seed.faults().holdWatches(request -> request.path().contains(watch));
  }

  private void releaseMachines() {
    told.add("release the machines");
    manager.release();
  }

  private void restart() {
    told.add("restart");
    seed.stop();
    seed.faults().heal();
    start(turns);
  }

  private Spec edited() {
    Map<String, Pool> pools = new TreeMap<>(spec.pools());
    String name = pick(NAMES);
    Pool pool = pools.get(name);
    Pool other = randomPool();
    if (pool == null) {
      pools.put(name, other);
    } else {
      switch (random.nextInt(5)) {
        case 0 -> pools.remove(name);
        case 1 ->
            pools.put(
                name, new Pool(pool.type() + "r", pool.minimum(), pool.maximum(), pool.zones()));
        case 2 ->
            pools.put(name, new Pool(pool.type(), other.minimum(), other.maximum(), pool.zones()));
        case 3 ->
            pools.put(name, new Pool(pool.type(), pool.minimum(), pool.maximum(), other.zones()));
        default ->
            pools.put(
                name,
                new Pool(pool.type(), pool.minimum(), pool.maximum(), Lists.reverse(pool.zones())));
      }
    }
    return new Spec(pools, spec.hibernated());
  }

  private Spec replaced() {
    List<String> free = NAMES.stream().filter(name -> !spec.pools().containsKey(name)).toList();
    return new Spec(Map.of(pick(free.isEmpty() ? NAMES : free), randomPool()), spec.hibernated());
  }

  private Pool randomPool() {
    int minimum = 1 + random.nextInt(2);
    return new Pool(
        "small", minimum, minimum + random.nextInt(2), ZONES.subList(0, 1 + random.nextInt(2)));
  }

  /** As the gardenlet does it: first the Cluster, then the manager, then the Worker. */
  private void request(Spec next) {
    told.add("request " + next);
    if (next.hibernated() != spec.hibernated()) {
      seed.setHibernation(next.hibernated(), false);
    }
    previous = spec;
    spec = next;
    seed.requestReconcile(worker, yaml(next));
  }

  /** The spec has not changed since the last check, so it has to answer for all deletions since. */
  private void checkDeletions() {
    manager.sync();
    Set<String> before = alive;
    alive = new HashSet<>();
    for (AnyObject machine : manager.machines()) {
      Vm vm = vms.get(machine.name());
      if (vm != null && !machine.isDeleting()) {
        alive.add(machine.name());
        assertThat(zoneOfClass(machine)).as("the zone of %s's class", machine).isEqualTo(vm.zone());
      }
    }
    vms.forEach(
        (name, vm) -> {
          Pool pool = spec.pools().get(vm.pool());
          if (pool != null && !pool.type().equals(vm.type())) {
            outdated.add(name);
          }
        });
    for (String name : before) {
      if (!alive.contains(name) && !outdated.contains(name)) {
        assertThat(isSurplus(vms.get(name))).as("whether %s had to go", name).isTrue();
      }
    }
  }

  private boolean isSurplus(Vm vm) {
    Pool pool = spec.pools().get(vm.pool());
    return spec.hibernated()
        || pool == null
        || !pool.zones().contains(vm.zone())
        || count(vm.pool(), vm.zone()) >= pool.share(pool.maximum(), vm.zone());
  }

  private void checkEnd() throws InterruptedException {
    restart();
    turns.take(
        () -> {
          checkDeletions();
          releaseMachines();
          seed.patchStatus(worker, "{observedGeneration: 0, lastError: null}");
          seed.requestOperation(worker, "reconcile");
        },
        Duration.ZERO);
    Worker last =
        seed.await(worker, "succeed, or have its zones refused", MachineStoriesTest::isAnswered);
    turns.take(this::checkDeletions, Duration.ZERO);
    if (last.lastError().isEmpty()) {
      checkMachinesAreAsWanted();
    }
    seed.deleteAndAwaitGone(worker);
    assertThat(manager.vms()).isEmpty();
  }

  private static boolean isAnswered(Worker now) {
    return !now.annotations().containsKey("gardener.cloud/operation")
        && (now.lastOperation().orElseThrow().succeeded()
            || now.lastError()
                .filter(error -> error.description().contains("zones: "))
                .isPresent());
  }

  private void checkMachinesAreAsWanted() {
    assertThat(managerReplicas()).isEqualTo(spec.hibernated() ? 0 : 1);
    Set<Vm> wanted = new HashSet<>();
    if (!spec.hibernated()) {
      spec.pools()
          .forEach(
              (name, pool) -> {
                for (String zone : pool.zones()) {
                  wanted.add(new Vm(name, zone, pool.type()));
                  assertThat(count(name, zone))
                      .as("the machines of %s in %s", name, zone)
                      .isBetween(
                          pool.share(pool.minimum(), zone), pool.share(pool.maximum(), zone));
                }
              });
    }
    assertThat(wanted).containsAll(manager.vms().stream().map(vms::get).collect(toSet()));
  }

  private int count(String pool, String zone) {
    return (int)
        alive.stream()
            .map(vms::get)
            .filter(vm -> vm.pool().equals(pool) && vm.zone().equals(zone))
            .count();
  }

  private String zoneOfClass(AnyObject machine) {
    ObjectKey key = new ObjectKey(seed.namespace(), machine.json().at("/spec/class/name").asText());
    return api.get(Mcm.CLASSES.kind(), key)
        .map(found -> found.json().at("/providerSpec/zone").asText())
        .orElse("the class is missing");
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static String yaml(Spec spec) {
    return spec.pools().entrySet().stream()
        .map(
            each ->
                pool("'name': '%s', 'machineType': '%s', 'minimum': %d, 'maximum': %d, 'maxSurge': 2, 'zones': ['%s']"
                        .formatted(
                            each.getKey(),
                            each.getValue().type(),
                            each.getValue().minimum(),
                            each.getValue().maximum(),
                            String.join("', '", each.getValue().zones())))
                    .toString())
        .collect(joining(", ", "{type: acme, pools: [", "]}"));
  }

  /** Notes what each VM was made as, for good. */
  private final class Cloud implements MachineCloud {
    @Override
    public String create(String namespace, String machine, JsonNode machineClass, byte[] userData) {
      JsonNode made = machineClass.path("providerSpec");
      vms.put(
          machine,
          new Vm(
              made.path("pool").asText(), made.path("zone").asText(), made.path("type").asText()));
      return "cloud:///" + machine;
    }

    @Override
    public void delete(String namespace, String machine) {}
  }
}

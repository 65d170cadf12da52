package dev.trowel.testkit.internal.machines;

import static dev.trowel.testkit.internal.machines.MachineKind.FINALIZER;
import static dev.trowel.testkit.internal.machines.MachineKind.MACHINE;
import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** What machine-controller-manager does for a MachineSet. */
record MachineSetReconcile(MachineStore store, MachineObject set) {
  /** Takes over the Machines without an owner that its selector matches. */
  void adopt() {
    store.all(MACHINE).stream().filter(set::adopts).forEach(it -> store.edit(it, set::own));
  }

  /** Creates and deletes Machines until it has as many as it wants. */
  void step() {
    List<MachineObject> machines = store.ownedBy(set, MACHINE);
    store.hold(set, FINALIZER, !set.isDeleting() || !machines.isEmpty());
    long mayPreserve =
        set.json().at("/spec/autoPreserveFailedMachineMax").asInt()
            - machines.stream().filter(MachineObject::isPreserved).count();
    List<MachineObject> kept = new ArrayList<>();
    for (MachineObject machine : machines.stream().filter(it -> !it.isDeleting()).toList()) {
      if (!machine.phase().equals("Failed") || machine.isPreserved()) {
        kept.add(machine);
      } else if (mayPreserve-- > 0) {
        kept.add(preserve(machine));
      } else {
        store.delete(machine);
      }
    }
    int wanted = set.isDeleting() ? 0 : set.replicas();
    kept.stream()
        .sorted(comparing(MachineObject::isRunning))
        .limit(Math.max(0, kept.size() - wanted))
        .forEach(store::delete);
    for (int count = kept.size(); count < wanted; count++) {
      ObjectNode machine = Json.object();
      machine
          .putObject("metadata")
          .put("name", set.name() + "-" + UUID.randomUUID().toString().substring(0, 5))
          .putArray("finalizers")
          .add(FINALIZER);
      take(set, machine);
      set.json().at("/spec/template/spec").forEachEntry(machine.withObjectProperty("spec")::set);
      store.create(MACHINE, machine);
    }
  }

  void report() {
    List<MachineObject> machines = store.ownedBy(set, MACHINE);
    int running = (int) machines.stream().filter(MachineObject::isRunning).count();
    store.editStatus(
        set,
        status ->
            status
                .put("replicas", machines.size())
                .put("readyReplicas", running)
                .put("availableReplicas", running));
  }

  /** Makes a Machine one of a set's. It keeps its spec, and so the class that it was made from. */
  static void take(MachineObject set, ObjectNode machine) {
    set.own(machine);
    set.json()
        .at("/spec/template/metadata/labels")
        .forEachEntry(machine.withObject("/metadata/labels")::set);
  }

  private MachineObject preserve(MachineObject machine) {
    String expiry =
        Instant.now().plus(3, ChronoUnit.DAYS).truncatedTo(ChronoUnit.SECONDS).toString();
    return store.editStatus(
        machine,
        status -> status.withObjectProperty("currentStatus").put("preserveExpiryTime", expiry));
  }
}

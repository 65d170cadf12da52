package dev.trowel.testkit.internal.machines;

import static dev.trowel.testkit.internal.machines.MachineKind.FINALIZER;
import static dev.trowel.testkit.internal.machines.MachineKind.MACHINE;
import static dev.trowel.testkit.internal.machines.MachineKind.SET;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.trowel.core.json.Json;
import java.util.List;
import java.util.Optional;

/** What machine-controller-manager does for a MachineDeployment. */
record MachineDeploymentReconcile(MachineStore store, Vms vms, MachineObject deployment) {
  private static final String CANDIDATE = "CandidateForUpdate";
  private static final String READY = "ReadyForUpdate";
  private static final String UPDATED = "UpdateSuccessful";

  /**
   * Reports a changed spec as observed before anything is done about it, and so with the old counts
   * and failures. The real manager does that too, since it reads them from the sets' statuses.
   */
  void acknowledge() {
    JsonNode observed = deployment.json().at("/status/observedGeneration");
    if (observed.isNumber() && observed.asLong() < deployment.object().generation()) {
      report();
    }
  }

  /** Takes one step towards the deployment's spec. */
  void step() {
    if (!deployment.isDeleting() && !deployment.object().finalizers().contains(FINALIZER)) {
      store.edit(deployment, MachineDeploymentReconcile::claim);
      return;
    }
    store.all(SET).stream()
        .filter(deployment::adopts)
        .forEach(it -> store.edit(it, deployment::own));
    List<MachineObject> sets = store.ownedBy(deployment, SET);
    store.hold(deployment, FINALIZER, !deployment.isDeleting() || !sets.isEmpty());
    if (deployment.isDeleting()) {
      sets.forEach(store::delete);
      return;
    }
    Rollout rollout = Rollout.of(deployment);
    Optional<MachineObject> newest = newest();
    if (newest.filter(MachineObject::isDeleting).isPresent()) {
      return; // Its successor needs its name.
    }
    List<MachineObject> old = sets.stream().filter(set -> !isNewest(set)).toList();
    if (rollout.inPlace()) {
      newest.ifPresent(target -> updateInPlace(rollout, old, target));
    }
    List<Integer> next =
        rollout.next(
            old.stream().map(set -> sizeOf(set, rollout)).toList(),
            newest.map(set -> sizeOf(set, rollout)).orElse(new Rollout.Size(0, 0)));
    int replicas = next.get(old.size());
    newest.ifPresentOrElse(
        set -> store.edit(set, json -> follow(json, replicas)), () -> createSet(replicas));
    for (int i = 0; i < old.size(); i++) {
      int left = next.get(i);
      MachineObject set =
          store.edit(old.get(i), json -> json.withObjectProperty("spec").put("replicas", left));
      if (left == 0 && store.ownedBy(set, MACHINE).isEmpty()) {
        store.delete(set);
      }
    }
  }

  void report() {
    List<MachineObject> sets = store.ownedBy(deployment, SET);
    List<MachineObject> machines = machinesOf(sets);
    int updated = machinesOf(newest().stream().toList()).size();
    int available = (int) machines.stream().filter(MachineObject::isRunning).count();
    int preserved = (int) machines.stream().filter(MachineObject::isPreserved).count();
    int planned = sets.stream().mapToInt(MachineObject::replicas).sum();
    Rollout rollout = Rollout.of(deployment);
    boolean enough = available >= rollout.wanted() - rollout.unavailable() - preserved;
    boolean complete = updated == machines.size() && available == rollout.wanted();
    store.editStatus(
        deployment,
        status -> {
          status
              .put("observedGeneration", Math.toIntExact(deployment.object().generation()))
              .put("replicas", machines.size())
              .put("updatedReplicas", updated)
              .put("readyReplicas", available)
              .put("availableReplicas", available)
              .put("unavailableReplicas", Math.max(0, planned - available))
              .put("preservedFailedReplicas", preserved);
          status
              .putArray("conditions")
              .add(
                  condition(
                      "Available",
                      enough,
                      enough ? "MinimumReplicasAvailable" : "MinimumReplicasUnavailable"))
              .add(
                  condition(
                      "Progressing",
                      true,
                      complete ? "NewMachineSetAvailable" : "MachineSetUpdated"));
          ArrayNode failed = status.putArray("failedMachines");
          for (MachineObject machine : machines) {
            if (!machine.isPreserved()
                && machine.text("/status/lastOperation/state").equals("Failed")) {
              failed
                  .addObject()
                  .put("name", machine.name())
                  .put("ownerRef", machine.text("/metadata/ownerReferences/0/name"))
                  .set("lastOperation", machine.json().at("/status/lastOperation"));
            }
          }
          if (failed.isEmpty()) {
            status.remove("failedMachines");
          }
        });
  }

  /** Go writes its empty structs along with the finalizer, which can raise the generation. */
  private static void claim(ObjectNode deployment) {
    ArrayNode finalizers = deployment.withArray("/metadata/finalizers");
    if (finalizers.valueStream().noneMatch(it -> it.asText().equals(FINALIZER))) {
      finalizers.add(FINALIZER);
    }
    ObjectNode node = deployment.withObject("/spec/template/spec/nodeTemplate");
    node.withObjectProperty("metadata");
    node.withObjectProperty("spec");
  }

  private void updateInPlace(Rollout rollout, List<MachineObject> old, MachineObject target) {
    List<MachineObject> machines =
        machinesOf(old).stream().filter(MachineObject::isRunning).toList();
    long room =
        Math.max(1, rollout.unavailable())
            - machines.stream().filter(it -> it.updateStep().equals(READY)).count();
    for (MachineObject found : machines) {
      MachineObject machine = found;
      if (!machine.updateStep().equals(READY)) {
        machine = mark(machine, CANDIDATE);
        if (room <= 0 || (rollout.manual() && !vms.takeSelection(machine))) {
          continue;
        }
        room--;
        machine = mark(mark(machine, "SelectedForUpdate"), READY);
        vms.reboot(machine);
      }
      if (vms.isUp(machine)) {
        store.edit(mark(machine, UPDATED), json -> MachineSetReconcile.take(target, json));
      }
    }
  }

  private MachineObject mark(MachineObject machine, String step) {
    return store.editStatus(
        machine,
        status -> status.putArray("conditions").add(condition("InPlaceUpdate", true, step)));
  }

  /** In place, a Machine counts for its set whatever its phase. */
  private Rollout.Size sizeOf(MachineObject set, Rollout rollout) {
    long counted =
        store.ownedBy(set, MACHINE).stream()
            .filter(it -> rollout.inPlace() ? !it.isDeleting() : it.isRunning() || it.isPreserved())
            .count();
    return new Rollout.Size(set.replicas(), (int) counted);
  }

  private void createSet(int replicas) {
    String hash =
        Hashing.sha256()
            .hashString(deployment.revision().toString(), UTF_8)
            .toString()
            .substring(0, 5);
    ObjectNode set = Json.object();
    ObjectNode spec = set.putObject("spec");
    for (String part : List.of("selector", "template")) {
      JsonNode copied = deployment.json().path("spec").path(part);
      spec.set(part, copied.isObject() ? copied.deepCopy() : Json.object());
    }
    spec.withObject("/selector/matchLabels").put(MachineObject.TEMPLATE_HASH, hash);
    ObjectNode labels =
        spec.withObject("/template/metadata/labels").put(MachineObject.TEMPLATE_HASH, hash);
    ObjectNode metadata = set.putObject("metadata").put("name", deployment.name() + "-" + hash);
    metadata.set("labels", labels);
    metadata.putArray("finalizers").add(FINALIZER);
    deployment.own(set);
    follow(set, replicas);
    store.create(SET, set);
  }

  /** Gives the newest set what may change without a roll. */
  private void follow(ObjectNode set, int replicas) {
    ObjectNode spec = set.withObjectProperty("spec").put("replicas", replicas);
    spec.put(
        "autoPreserveFailedMachineMax",
        deployment.json().at("/spec/autoPreserveFailedMachineMax").asInt());
    if (deployment.json().at("/spec/template/spec") instanceof ObjectNode machine) {
      spec.withObjectProperty("template").set("spec", machine);
    }
  }

  private Optional<MachineObject> newest() {
    return store.ownedBy(deployment, SET).stream().filter(this::isNewest).findFirst();
  }

  private boolean isNewest(MachineObject set) {
    return set.revision().equals(deployment.revision());
  }

  private List<MachineObject> machinesOf(List<MachineObject> sets) {
    return sets.stream().flatMap(set -> store.ownedBy(set, MACHINE).stream()).toList();
  }

  private static ObjectNode condition(String type, boolean holds, String reason) {
    return Json.object()
        .put("type", type)
        .put("status", holds ? "True" : "False")
        .put("reason", reason)
        .put("message", reason);
  }
}

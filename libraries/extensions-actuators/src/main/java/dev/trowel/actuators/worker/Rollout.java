package dev.trowel.actuators.worker;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import dev.trowel.actuators.worker.RolloutWaits.Written;
import dev.trowel.core.Context;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.kinds.Worker;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One reconcile or restore: the order of its writes and waits. */
record Rollout(
    MachineContext call, MachineObjects objects, RolloutWaits waits, Manager manager, Clock clock) {
  /**
   * All that is held during the wait.
   *
   * @param blockers objects in deletion whose names are wanted again; their groups were not written
   * @param retried the machines that had failed before this reconcile changed their class
   */
  private record Started(
      Map<String, Written> wanted,
      Map<String, String> updateHashes,
      Set<String> classes,
      boolean hasOldClasses,
      List<AnyObject> oldDeployments,
      List<AnyObject> blockers,
      Set<String> retried) {}

  void run(Planner planner, Optional<MachineState> saved) throws Exception {
    Started started = start(planner.plan(call), saved);
    while (!started.blockers().isEmpty()) {
      waits.awaitGone(
          "failed while waiting for machine resources that are wanted again to be deleted",
          started.blockers());
      call.requireCurrent();
      started = start(planner.plan(call), saved);
    }
    reportInPlaceUpdates(started.updateHashes(), awaitMachines(started));
    cleanUp(started);
    if (hibernating() && manager.isRunning()) {
      waits.awaitNoMachines();
      call.requireCurrent();
      manager.stop();
    }
  }

  private Started start(Planner.Plan plan, Optional<MachineState> saved)
      throws InterruptedException {
    Classes classes = Classes.list(objects);
    Map<String, AnyObject> present = objects.byName(Mcm.DEPLOYMENTS);
    classes.requireZonesKept(plan, present);
    saved.ifPresent(state -> state.requirePlaces(plan, present.keySet()));
    Map<String, AnyObject> blocked = blocked(plan, present, classes);
    List<Group> groups =
        plan.groups().stream().filter(it -> !blocked.containsKey(it.name())).toList();
    if (groups.stream().anyMatch(group -> removesMachines(group, present.get(group.name())))) {
      call.requireCurrent(); // The provider's code may have taken long.
    }

    Set<String> changedClasses = classes.write(plan, groups, call.worker());
    call.storeImages();
    Map<String, Written> wanted = new ConcurrentHashMap<>();
    Steps.run(
        "failed to generate the machine deployment config",
        () -> {
          if (saved.isPresent()) {
            restoreMachines(plan, saved.get(), present.keySet());
            Classes.supplyMissing(objects, plan.classes());
          }
          if (hibernating()) {
            objects.forceMachines();
          }
          objects.forEach(
              groups,
              group -> wanted.put(group.name(), write(group, present.get(group.name()), saved)));
        });
    // Not earlier: the manager would take the VMs of machines that it does not know for orphans.
    if (saved.isPresent() && !call.cluster().isHibernated()) {
      manager.start();
    }
    Steps.run(
        "failed to update the machine deployments in worker status", () -> report(plan.groups()));

    Set<String> classNames = Set.copyOf(plan.classes().values());
    return new Started(
        wanted,
        plan.updateHashes(),
        classNames,
        saved.isPresent() || classes.hasOthersThan(classNames),
        present.values().stream()
            .filter(deployment -> !wanted.containsKey(deployment.name()))
            .map(MachineObjects::identityOf)
            .toList(),
        // A shoot in hibernation needs no machines, and may have no manager to end a deletion.
        hibernating()
            ? List.of()
            : blocked.values().stream().map(MachineObjects::identityOf).toList(),
        present.values().stream()
            .filter(deployment -> changedClasses.contains(Mcm.classOf(deployment)))
            .flatMap(deployment -> Failures.namesIn(deployment).stream())
            .collect(toSet()));
  }

  /** The groups that cannot be written yet, each with the object that has to go first. */
  private Map<String, AnyObject> blocked(
      Planner.Plan plan, Map<String, AnyObject> present, Classes classes) {
    Supplier<Set<String>> inUse = Suppliers.memoize(() -> Classes.inUse(objects));
    Map<String, AnyObject> blocked = new HashMap<>();
    for (Group group : plan.groups()) {
      Optional.ofNullable(present.get(group.name()))
          .filter(AnyObject::isDeleting)
          .or(() -> hibernating() ? Optional.empty() : classes.vanishing(group.className(), inUse))
          .ifPresent(blocker -> blocked.put(group.name(), blocker));
    }
    return blocked;
  }

  private boolean removesMachines(Group group, @Nullable AnyObject deployment) {
    return deployment != null && group.removesMachinesOf(deployment, hibernating());
  }

  private List<AnyObject> awaitMachines(Started started) throws InterruptedException {
    try {
      return waits.awaitMachines(started.wanted(), hibernating(), started.retried());
    } catch (ExtensionException e) {
      manager.restartIfStuck(clock);
      throw e;
    }
  }

  private void cleanUp(Started started) throws InterruptedException {
    List<AnyObject> old = started.oldDeployments();
    if (!old.isEmpty()) {
      call.requireCurrent();
      Steps.run("failed to cleanup the machine deployments", () -> objects.delete(old));
      if (manager.isRunning()) {
        waits.awaitGone(
            "error while waiting for all undesired machine deployments to be deleted", old);
      }
    }
    if (started.hasOldClasses()) {
      call.requireCurrent();
      Steps.run(
          "failed to cleanup the machine classes and their secrets",
          () -> Classes.list(objects).deleteAllBut(started.classes()));
    }
  }

  /** A deployment that exists was restored before, and may since have lost machines on purpose. */
  private void restoreMachines(Planner.Plan plan, MachineState state, Set<String> present)
      throws Exception {
    List<MachineState.Saved> missing =
        plan.groups().stream()
            .map(Group::name)
            .filter(name -> !present.contains(name))
            .flatMap(name -> state.of(name).stream())
            .toList();
    objects.createIfAbsent(
        Mcm.SETS, missing.stream().flatMap(each -> each.machineSets().stream()).toList());
    objects.createIfAbsent(
        Mcm.MACHINES, missing.stream().flatMap(each -> each.machines().stream()).toList());
  }

  private Written write(Group group, @Nullable AnyObject listed, Optional<MachineState> saved) {
    Optional<Integer> restored =
        saved.flatMap(state -> state.of(group.name())).map(MachineState.Saved::count);
    Function<@Nullable AnyObject, AnyObject> writing =
        present ->
            objects.write(
                Mcm.DEPLOYMENTS,
                group.name(),
                present,
                json -> group.editDeployment(json, call.worker().name(), restored, hibernating()));
    if (!hibernating() && (listed == null || !Mcm.classOf(listed).equals(group.className()))) {
      Planner.warnIfItDrainsFirst(objects.namespace(), group);
    }
    AnyObject first = writing.apply(listed);
    // The second write holds a restored count to the bounds, and is no request if it is within
    // them.
    AnyObject written = restored.isPresent() ? writing.apply(first) : first;
    if (written.isDeleting()) {
      throw new ExtensionException(
          written + " is still being deleted, and is made anew once it is gone");
    }
    return new Written(group.className(), written.uid(), written.generation());
  }

  private void report(List<Group> groups) {
    Context context = objects.context();
    if (!groups.isEmpty()) {
      context.set(
          Worker.MACHINE_DEPLOYMENTS,
          groups.stream()
              .map(
                  group ->
                      new Worker.MachineDeployment(
                          group.name(),
                          group.share().minimum(),
                          group.share().maximum(),
                          group.pool().priority()))
              .toList());
      context.set(
          Worker.MACHINE_DEPLOYMENTS_UPDATED,
          Progress.nextUpdateTime(
              call.worker().status().machineDeploymentsLastUpdateTime(), clock.instant()));
    }
    context.storeResults();
  }

  private void reportInPlaceUpdates(Map<String, String> wanted, List<AnyObject> deployments) {
    Map<String, String> before =
        Optional.ofNullable(call.worker().status().inPlaceUpdates())
            .map(Worker.InPlaceUpdates::workerPoolToHashMap)
            .orElse(Map.of());
    Map<String, String> reached =
        Progress.reachedHashes(call.worker().spec().pools(), wanted, before, deployments);
    if (!reached.equals(before)) {
      objects.context().set(Worker.IN_PLACE_UPDATES, new Worker.InPlaceUpdates(reached));
    }
  }

  private boolean hibernating() {
    return call.cluster().isHibernationEnabled();
  }
}

package dev.trowel.actuators.worker;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import dev.trowel.core.Context;
import dev.trowel.core.client.Source;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.error.Failure;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.kinds.Worker;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One reconcile or restore: the order of its writes and waits. */
record Rollout(MachineContext call, MachineObjects objects, Steps steps, Clock clock) {
  private static final Logger LOG = LoggerFactory.getLogger(Rollout.class);

  /** What is kept of a deployment that was written. */
  private record Written(String className, String uid, long generation) {
    boolean isSeenIn(AnyObject copy) {
      return copy.uid().equals(uid) && copy.generation() >= generation;
    }
  }

  /** All that is held during the wait. */
  private record Started(
      Map<String, Written> wanted,
      Map<String, String> updateHashes,
      List<AnyObject> oldDeployments,
      List<AnyObject> oldClasses) {}

  void run(Planner planner, Optional<MachineState> saved) throws Exception {
    Started started = start(planner.plan(call), saved);
    reportInPlaceUpdates(started.updateHashes(), awaitMachines(started.wanted()));
    Steps.run(
        "failed to cleanup the machine deployments",
        () -> objects.delete(started.oldDeployments()));
    for (Source<AnyObject> source : List.of(Mcm.CLASSES, Mcm.SECRETS)) {
      Steps.run(
          "failed to cleanup the machine classes and their secrets",
          () ->
              objects.delete(
                  started.oldClasses().stream()
                      .filter(old -> old.getKind().equals(source.kind().kind()))
                      .toList()));
    }
    awaitGone(started.oldDeployments());
    if (hibernating()) {
      objects.scaleManager(0);
    }
  }

  private Started start(Planner.Plan plan, Optional<MachineState> saved)
      throws InterruptedException {
    List<AnyObject> oldClasses = objects.writeClasses(plan, call.worker());
    call.storeImages();
    Map<String, Written> wanted = new ConcurrentHashMap<>();
    List<AnyObject> oldDeployments = new ArrayList<>();
    Steps.run(
        "failed to generate the machine deployment config",
        () -> {
          Map<String, AnyObject> present = objects.byName(Mcm.DEPLOYMENTS);
          if (saved.isPresent()) {
            restoreMachines(plan, saved.get(), present.keySet());
          }
          if (hibernating()) {
            objects.forceMachines();
          }
          objects.forEach(
              plan.groups(),
              group -> wanted.put(group.name(), write(group, present.get(group.name()), saved)));
          oldDeployments.addAll(MachineObjects.others(Mcm.DEPLOYMENTS, present, wanted.keySet()));
        });
    // Not earlier: the manager would take the VMs of machines that it does not know for orphans.
    if (saved.isPresent() && !call.cluster().isHibernated()) {
      objects.scaleManager(1);
    }
    Steps.run(
        "failed to update the machine deployments in worker status", () -> report(plan.groups()));
    return new Started(wanted, plan.updateHashes(), oldDeployments, oldClasses);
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
        saved.flatMap(state -> state.of(group.name())).map(MachineState.Saved::replicas);
    Function<@Nullable AnyObject, AnyObject> writing =
        present ->
            objects.write(
                Mcm.DEPLOYMENTS,
                group.name(),
                present,
                json -> group.editDeployment(json, call.worker().name(), restored, hibernating()));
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
    Context context = call.call();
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

  /** Returns the deployments as they were at the last look. */
  private List<AnyObject> awaitMachines(Map<String, Written> wanted) throws InterruptedException {
    Map<String, String> classes = Map.copyOf(Maps.transformValues(wanted, Written::className));
    List<AnyObject> seen = new ArrayList<>();
    try {
      steps.await(
          "failed while waiting for all machine deployments to be ready",
          () -> {
            seen.clear();
            seen.addAll(objects.watched(Mcm.DEPLOYMENTS));
            seen.sort(Comparator.comparing(AnyObject::name));
            List<AnyObject> sets = objects.watched(Mcm.SETS);
            return unseen(wanted, seen)
                .or(
                    () ->
                        Progress.lack(
                            classes, hibernating(), seen, sets, () -> objects.list(Mcm.MACHINES)));
          });
    } catch (ExtensionException e) {
      restartStuckManager();
      throw e;
    }
    return seen;
  }

  private static Optional<String> unseen(Map<String, Written> wanted, List<AnyObject> copies) {
    return wanted.entrySet().stream()
        .filter(each -> copies.stream().noneMatch(each.getValue()::isSeenIn))
        .findFirst()
        .map(
            each ->
                "waiting to see the machine deployment %s as it was written"
                    .formatted(each.getKey()));
  }

  private void restartStuckManager() throws InterruptedException {
    try {
      Steps.run(
          "failed to check on " + Mcm.NAME,
          () -> {
            if (Progress.isStuck(
                objects.list(Mcm.DEPLOYMENTS), objects.list(Mcm.SETS), clock.instant())) {
              LOG.warn("Restarting {}, which has made no machine set for a deployment", Mcm.NAME);
              objects.restartManager();
            }
          });
    } catch (ExtensionException e) {
      LOG.warn("{}", Failure.messageOf(e)); // The wait's own error says more.
    }
  }

  private void reportInPlaceUpdates(Map<String, String> wanted, List<AnyObject> deployments) {
    Map<String, String> before =
        Optional.ofNullable(call.worker().status().inPlaceUpdates())
            .map(Worker.InPlaceUpdates::workerPoolToHashMap)
            .orElse(Map.of());
    Map<String, String> reached =
        Progress.reachedHashes(call.worker().spec().pools(), wanted, before, deployments);
    if (!reached.equals(before)) {
      call.call().set(Worker.IN_PLACE_UPDATES, new Worker.InPlaceUpdates(reached));
    }
  }

  private void awaitGone(List<AnyObject> deployments) throws InterruptedException {
    if (deployments.isEmpty() || objects.managerReplicas().orElse(0) == 0) {
      return;
    }
    Set<String> uids = deployments.stream().map(AnyObject::uid).collect(toSet());
    Function<List<AnyObject>, Optional<String>> remaining =
        all -> {
          List<AnyObject> left = all.stream().filter(each -> uids.contains(each.uid())).toList();
          Progress.requireDeletable(left);
          return left.stream()
              .findFirst()
              .map(each -> "at least one machine deployment still exists: " + each.name());
        };
    // A watch that lags may not have seen them at all, so the server has the last word.
    steps.await(
        "error while waiting for all undesired machine deployments to be deleted",
        () ->
            remaining
                .apply(objects.watched(Mcm.DEPLOYMENTS))
                .or(() -> remaining.apply(objects.list(Mcm.DEPLOYMENTS))));
  }

  private boolean hibernating() {
    return call.cluster().isHibernationEnabled();
  }
}

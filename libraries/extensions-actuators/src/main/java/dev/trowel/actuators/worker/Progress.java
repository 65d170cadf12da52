package dev.trowel.actuators.worker;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ListMultimap;
import dev.trowel.actuators.internal.pool.DeploymentHealth;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.workload.Workloads;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.kinds.Worker;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Judges how far machine-controller-manager has come. Pure. */
final class Progress {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private Progress() {}

  /**
   * Returns the reason why a rollout is not ready, if there is one.
   *
   * @param wanted the class of each wanted deployment
   * @param retried the machines that had failed before their class was changed
   * @param machines is asked only during a manual update
   * @throws ExtensionException if a machine has failed
   */
  static Optional<String> reasonNotReady(
      Map<String, String> wanted,
      boolean hibernating,
      Set<String> retried,
      List<AnyObject> all,
      List<AnyObject> sets,
      Supplier<List<AnyObject>> machines) {
    List<AnyObject> deployments =
        all.stream().filter(each -> wanted.containsKey(each.name())).toList();
    List<AnyObject> oldSets = new ArrayList<>();
    ListMultimap<String, AnyObject> setsByOwner = Mcm.byOwner("MachineDeployment", sets);
    for (AnyObject deployment : deployments) {
      List<AnyObject> own = setsByOwner.get(deployment.name());
      Predicate<AnyObject> updated = set -> Mcm.classOf(set).equals(wanted.get(deployment.name()));
      Failures.requireNone(deployment, own.stream().filter(updated).toList(), retried);
      if (!hibernating && own.stream().noneMatch(updated)) {
        return Optional.of(
            "waiting for the machine-controller-manager to create the updated machine set for the machine deployment (%s)"
                .formatted(deployment.key()));
      }
      if (isManual(deployment)) {
        oldSets.addAll(own.stream().filter(updated.negate()).toList());
      }
    }
    if (hibernating) {
      return stillAwake(sum(deployments, "replicas"));
    }
    long busy = oldSets.isEmpty() ? 0 : countBusy(machines.get(), oldSets);
    return busy > 0
        ? Optional.of("Waiting until %d old machines are updated...".formatted(busy))
        : unavailability(deployments, wanted.size(), sum(oldSets, "replicas"));
  }

  static Optional<String> stillAwake(long machines) {
    return machines == 0
        ? Optional.empty()
        : Optional.of(
            "Waiting until all machines have been hibernated (%d still awake)..."
                .formatted(machines));
  }

  /** Whether the manager has long known a deployment, and has made no set for its class. */
  static boolean isStuck(List<AnyObject> deployments, List<AnyObject> sets, Instant now) {
    ListMultimap<String, AnyObject> setsByOwner = Mcm.byOwner("MachineDeployment", sets);
    return deployments.stream()
        .filter(each -> each.finalizers().contains(Mcm.FINALIZER))
        .filter(
            each ->
                !each.field(Instant.class, "metadata", "creationTimestamp")
                    .orElse(now)
                    .plus(PATIENCE)
                    .isAfter(now))
        .anyMatch(
            each ->
                setsByOwner.get(each.name()).stream()
                    .noneMatch(set -> Mcm.classOf(set).equals(Mcm.classOf(each))));
  }

  /**
   * The update hash that each in-place pool has reached. A manual one is there once all its
   * machines are.
   */
  static Map<String, String> reachedHashes(
      List<Worker.Pool> pools,
      Map<String, String> wanted,
      Map<String, String> before,
      List<AnyObject> deployments) {
    Map<String, String> reached = new TreeMap<>();
    Set<String> unfinished =
        deployments.stream()
            .filter(each -> Mcm.count(each, "updatedReplicas") < Mcm.count(each, "replicas"))
            .map(each -> each.labels().getOrDefault(Mcm.POOL_LABEL, ""))
            .collect(toSet());
    for (Worker.Pool pool : pools) {
      boolean pending = pool.updatesManually() && unfinished.contains(pool.name());
      Optional.ofNullable((pending ? before : wanted).get(pool.name()))
          .ifPresent(hash -> reached.put(pool.name(), hash));
    }
    return reached;
  }

  /** The gardenlet waits for a later time than it has seen, and times are stored in seconds. */
  static Instant nextUpdateTime(@Nullable Instant last, Instant now) {
    Instant second = now.truncatedTo(ChronoUnit.SECONDS);
    return last == null || second.isAfter(last) ? second : last.plusSeconds(1);
  }

  private static Optional<String> unavailability(
      List<AnyObject> deployments, int wanted, int leftToUser) {
    long healthy =
        deployments.stream()
            .filter(each -> DeploymentHealth.reasonUnhealthy(each).isEmpty())
            .count();
    int updated = sum(deployments, "updatedReplicas") + leftToUser;
    int unavailable = sum(deployments, "unavailableReplicas");
    int preserved = sum(deployments, "preservedFailedReplicas");
    // The first status of a new generation still has the old counts, with nothing unavailable.
    boolean complete = deployments.stream().allMatch(Progress::hasItsMachines);
    if (healthy == wanted
        && complete
        && updated == sum(deployments, "replicas")
        && unavailable <= preserved) {
      return Optional.empty();
    }
    int desired = deployments.stream().mapToInt(Mcm::replicas).sum();
    return Optional.of(
        "Waiting until machines are available (%d/%d desired machine(s) available, %d/%d machine(s) updated, %d machine(s) pending, %d preserved failed machine(s), %d/%d machinedeployments available)..."
            .formatted(
                sum(deployments, "availableReplicas"),
                desired,
                updated,
                desired,
                unavailable,
                preserved,
                healthy,
                wanted));
  }

  private static boolean hasItsMachines(AnyObject deployment) {
    return Mcm.count(deployment, "availableReplicas")
            + Mcm.count(deployment, "preservedFailedReplicas")
        >= Mcm.replicas(deployment);
  }

  private static boolean isManual(AnyObject deployment) {
    return Mcm.updatesInPlace(deployment)
        && deployment
            .field(String.class, "spec", "strategy", "inPlaceUpdate", "orchestrationType")
            .orElse("")
            .equals("Manual");
  }

  private static long countBusy(List<AnyObject> machines, List<AnyObject> oldSets) {
    ListMultimap<String, AnyObject> byOwner = Mcm.byOwner("MachineSet", machines);
    return oldSets.stream()
        .flatMap(set -> byOwner.get(set.name()).stream())
        .map(machine -> Workloads.condition(machine.json(), "InPlaceUpdate"))
        .filter(update -> !update.isMissingNode())
        .filter(update -> !update.path("reason").asText().equals("CandidateForUpdate"))
        .count();
  }

  private static int sum(List<AnyObject> objects, String field) {
    return objects.stream().mapToInt(each -> Mcm.count(each, field)).sum();
  }
}

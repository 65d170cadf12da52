package dev.trowel.actuators.worker;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.actuators.internal.pool.DeploymentHealth;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.workload.Workloads;
import dev.trowel.kinds.Worker;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges how far machine-controller-manager has come. Pure. */
final class Progress {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private Progress() {}

  /**
   * What a rollout still lacks.
   *
   * @param wanted the class of each wanted deployment
   * @param machines is asked only during a manual update
   * @throws ExtensionException if a machine has failed
   */
  static Optional<String> lack(
      Map<String, String> wanted,
      boolean hibernating,
      List<AnyObject> all,
      List<AnyObject> sets,
      Supplier<List<AnyObject>> machines) {
    List<AnyObject> deployments =
        all.stream().filter(each -> wanted.containsKey(each.name())).toList();
    List<AnyObject> oldSets = new ArrayList<>();
    for (AnyObject deployment : deployments) {
      requireNoFailures(deployment);
      List<AnyObject> own = Mcm.setsOf(deployment, sets);
      Predicate<AnyObject> updated = set -> Mcm.classOf(set).equals(wanted.get(deployment.name()));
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
      int awake = sum(deployments, "replicas");
      return awake == 0
          ? Optional.empty()
          : Optional.of(
              "Waiting until all machines have been hibernated (%d still awake)..."
                  .formatted(awake));
    }
    long busy =
        oldSets.isEmpty()
            ? 0
            : machines.get().stream().filter(machine -> isBusy(machine, oldSets)).count();
    return busy > 0
        ? Optional.of("Waiting until %d old machines are updated...".formatted(busy))
        : unavailability(deployments, wanted.size(), sum(oldSets, "replicas"));
  }

  /** Fails for the first machine that could not be deleted. */
  static void requireDeletable(List<AnyObject> deployments) {
    deployments.stream()
        .flatMap(Progress::failedMachines)
        .findFirst()
        .ifPresent(
            machine -> {
              throw new ExtensionException(
                  "machine %s failed: %s"
                      .formatted(machine.path("name").asText(), descriptionOf(machine)));
            });
  }

  /** Whether the manager has long known a deployment, and has made no set for its class. */
  static boolean isStuck(List<AnyObject> deployments, List<AnyObject> sets, Instant now) {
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
                Mcm.setsOf(each, sets).stream()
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
    for (Worker.Pool pool : pools) {
      boolean pending =
          pool.updatesManually()
              && deployments.stream()
                  .filter(each -> pool.name().equals(each.labels().get(Mcm.POOL_LABEL)))
                  .anyMatch(
                      each -> Mcm.count(each, "updatedReplicas") < Mcm.count(each, "replicas"));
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
        deployments.stream().filter(each -> DeploymentHealth.problem(each).isEmpty()).count();
    int updated = sum(deployments, "updatedReplicas") + leftToUser;
    int unavailable = sum(deployments, "unavailableReplicas");
    int preserved = sum(deployments, "preservedFailedReplicas");
    if (healthy == wanted && updated == sum(deployments, "replicas") && unavailable <= preserved) {
      return Optional.empty();
    }
    int desired =
        deployments.stream()
            .mapToInt(each -> each.field(Integer.class, "spec", "replicas").orElse(0))
            .sum();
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

  private static void requireNoFailures(AnyObject deployment) {
    Map<String, List<String>> byCause = new LinkedHashMap<>();
    failedMachines(deployment)
        .forEach(
            machine ->
                byCause
                    .computeIfAbsent(descriptionOf(machine), cause -> new ArrayList<>())
                    .add('"' + machine.path("name").asText() + '"'));
    if (!byCause.isEmpty()) {
      String groups =
          byCause.entrySet().stream()
              .map(group -> String.join(", ", group.getValue()) + ": " + group.getKey())
              .collect(joining(", "));
      throw new ExtensionException(
          byCause.size() == 1
              ? "machine(s) failed: 1 error occurred: " + groups
              : "machine(s) failed: %d errors occurred: [%s]".formatted(byCause.size(), groups));
    }
  }

  private static Stream<JsonNode> failedMachines(AnyObject deployment) {
    return deployment.field(JsonNode.class, "status", "failedMachines").stream()
        .flatMap(JsonNode::valueStream);
  }

  private static String descriptionOf(JsonNode failedMachine) {
    return failedMachine.at("/lastOperation/description").asText();
  }

  private static boolean isManual(AnyObject deployment) {
    JsonNode strategy =
        deployment.field(JsonNode.class, "spec", "strategy").orElseGet(Json::object);
    return strategy.path("type").asText().equals("InPlaceUpdate")
        && strategy.at("/inPlaceUpdate/orchestrationType").asText().equals("Manual");
  }

  private static boolean isBusy(AnyObject machine, List<AnyObject> oldSets) {
    JsonNode update = Workloads.condition(machine.json(), "InPlaceUpdate");
    return !update.isMissingNode()
        && !update.path("reason").asText().equals("CandidateForUpdate")
        && oldSets.stream().anyMatch(set -> Mcm.belongsTo(machine, "MachineSet", set.name()));
  }

  private static int sum(List<AnyObject> objects, String field) {
    return objects.stream().mapToInt(each -> Mcm.count(each, field)).sum();
  }
}

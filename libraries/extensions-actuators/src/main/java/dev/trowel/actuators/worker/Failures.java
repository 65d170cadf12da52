package dev.trowel.actuators.worker;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.resource.AnyObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Decides which of a deployment's failed machines end a wait. Its status goes on listing a machine
 * for a while after the spec was corrected, even under the new {@code observedGeneration}, and the
 * old error's code would fail the shoot. Pure.
 */
final class Failures {
  private Failures() {}

  /** The names of the machines that a deployment lists as failed. */
  static Set<String> namesIn(AnyObject deployment) {
    return listedIn(deployment).map(Failures::nameOf).collect(toSet());
  }

  /**
   * Fails for the failed machines, except those that the manager is about to remove or try again.
   *
   * @param updatedSets the deployment's sets that have the wanted class
   * @param retried the machines that had failed before their class was changed
   */
  static void requireNone(AnyObject deployment, List<AnyObject> updatedSets, Set<String> retried) {
    if (Mcm.count(deployment, "observedGeneration") < deployment.generation()) {
      return;
    }
    List<JsonNode> failed =
        listedIn(deployment)
            .filter(it -> is(it, "Delete") || !retried.contains(nameOf(it)))
            .filter(it -> is(it, "Delete") || !isBeingReplaced(it, deployment, updatedSets))
            .toList();
    // A scale-down removes failed machines first.
    int surplus =
        Mcm.count(
                deployment,
                Mcm.updatesInPlace(deployment) || Mcm.replicas(deployment) == 0
                    ? "replicas"
                    : "updatedReplicas")
            - Mcm.replicas(deployment);
    boolean allSurplus =
        failed.size() <= surplus && failed.stream().noneMatch(it -> is(it, "Delete"));
    if (!failed.isEmpty() && !allSurplus) {
      throw new ExtensionException(summary(failed));
    }
  }

  /** Fails for the first machine that could not be deleted. */
  static void requireDeletable(List<AnyObject> deployments) {
    for (JsonNode machine : deployments.stream().flatMap(Failures::listedIn).toList()) {
      if (is(machine, "Delete")) {
        throw new ExtensionException(
            "machine %s failed: %s".formatted(nameOf(machine), descriptionOf(machine)));
      }
    }
  }

  private static boolean isBeingReplaced(
      JsonNode machine, AnyObject deployment, List<AnyObject> updatedSets) {
    String owner = machine.path("ownerRef").asText();
    return !Mcm.updatesInPlace(deployment)
        && !owner.isEmpty()
        && updatedSets.stream().noneMatch(set -> set.name().equals(owner));
  }

  private static String summary(List<JsonNode> failed) {
    Map<String, List<String>> byCause = new LinkedHashMap<>();
    for (JsonNode machine : failed) {
      byCause
          .computeIfAbsent(descriptionOf(machine), cause -> new ArrayList<>())
          .add('"' + nameOf(machine) + '"');
    }
    String groups =
        byCause.entrySet().stream()
            .map(group -> String.join(", ", group.getValue()) + ": " + group.getKey())
            .collect(joining(", "));
    return byCause.size() == 1
        ? "machine(s) failed: 1 error occurred: " + groups
        : "machine(s) failed: %d errors occurred: [%s]".formatted(byCause.size(), groups);
  }

  private static Stream<JsonNode> listedIn(AnyObject deployment) {
    return deployment.field(JsonNode.class, "status", "failedMachines").stream()
        .flatMap(JsonNode::valueStream);
  }

  private static boolean is(JsonNode machine, String operation) {
    return machine.at("/lastOperation/type").asText().equals(operation);
  }

  private static String nameOf(JsonNode machine) {
    return machine.path("name").asText();
  }

  private static String descriptionOf(JsonNode machine) {
    return machine.at("/lastOperation/description").asText();
  }
}

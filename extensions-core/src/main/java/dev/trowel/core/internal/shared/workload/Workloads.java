package dev.trowel.core.internal.shared.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.Optional;

/**
 * Reads the status of Deployments, StatefulSets and DaemonSets. Pure. Each finding is worded to
 * follow the name of the object.
 */
public final class Workloads {
  private Workloads() {}

  /**
   * What makes a workload unhealthy by Gardener's rules, if anything. A rollout as such does not.
   * The answer means nothing while the workload is {@link #unobserved}.
   */
  public static Optional<String> reasonUnhealthy(String kind, JsonNode object) {
    return switch (kind) {
      case "Deployment" -> whyDeploymentIsUnhealthy(object);
      case "StatefulSet" -> whyStatefulSetIsUnhealthy(object);
      case "DaemonSet" -> whyDaemonSetIsUnhealthy(object);
      default -> throw new IllegalArgumentException(kind + " is not a workload");
    };
  }

  /** What keeps a workload from being healthy and rolled out in full, if anything. */
  public static Optional<String> reasonNotReady(String kind, JsonNode object) {
    return unobserved(object)
        .or(() -> reasonUnhealthy(kind, object))
        .or(() -> missingReplicas(kind, object))
        .or(() -> when(kind.equals("Deployment") && !isRolledOut(object), "is still rolling out"));
  }

  private static Optional<String> whyDeploymentIsUnhealthy(JsonNode deployment) {
    return when(condition(deployment, "Available").isMissingNode(), "has no condition Available")
        .or(() -> contradiction(deployment, "Available", "True"))
        .or(() -> contradiction(deployment, "Progressing", "True"))
        .or(() -> contradiction(deployment, "ReplicaFailure", "False"));
  }

  /** Describes the condition of a type if it is present with another status than the good one. */
  private static Optional<String> contradiction(JsonNode object, String type, String good) {
    JsonNode condition = condition(object, type);
    String status = condition.path("status").asText();
    String reason = condition.path("reason").asText();
    String message = condition.path("message").asText();
    return when(
        !condition.isMissingNode() && !status.equals(good),
        "has the condition %s=%s".formatted(type, status)
            + (reason.isEmpty() ? "" : " (" + reason + ")")
            + (message.isEmpty() ? "" : ": " + message));
  }

  /** The counts cannot tell this, since the available replicas include those of older revisions. */
  private static boolean isRolledOut(JsonNode deployment) {
    return condition(deployment, "Progressing")
        .path("reason")
        .asText()
        .equals("NewReplicaSetAvailable");
  }

  private static Optional<String> whyStatefulSetIsUnhealthy(JsonNode set) {
    int wanted = set.at("/spec/replicas").asInt(1);
    int ready = count(set, "readyReplicas");
    return when(ready < wanted, "has %d of %d replicas ready".formatted(ready, wanted));
  }

  private static Optional<String> whyDaemonSetIsUnhealthy(JsonNode set) {
    int wanted = count(set, "desiredNumberScheduled");
    int scheduled = count(set, "currentNumberScheduled");
    if (scheduled < wanted) {
      return Optional.of("has %d of %d pods scheduled".formatted(scheduled, wanted));
    }
    int misplaced = count(set, "numberMisscheduled");
    if (misplaced > 0) {
      return Optional.of("has pods on %d nodes where it should not run".formatted(misplaced));
    }
    int unavailable = count(set, "numberUnavailable");
    long allowed = count(set, "updatedNumberScheduled") < wanted ? maxUnavailable(set, wanted) : 0;
    return when(
        unavailable > allowed,
        "has %d of %d pods unavailable, and may have %d".formatted(unavailable, wanted, allowed));
  }

  /** Gardener rounds a percentage down, although Kubernetes rounds it up. */
  private static long maxUnavailable(JsonNode daemonSet, int pods) {
    JsonNode strategy = daemonSet.at("/spec/updateStrategy");
    if (!strategy.path("type").asText().equals("RollingUpdate")) {
      return 0;
    }
    JsonNode limit = strategy.at("/rollingUpdate/maxUnavailable");
    return limit.asText().matches("\\d{1,9}%")
        ? Long.parseLong(limit.asText().replace("%", "")) * pods / 100
        : limit.intValue();
  }

  private static Optional<String> missingReplicas(String kind, JsonNode object) {
    boolean perNode = kind.equals("DaemonSet");
    int wanted =
        perNode ? count(object, "desiredNumberScheduled") : object.at("/spec/replicas").asInt(1);
    int updated = count(object, perNode ? "updatedNumberScheduled" : "updatedReplicas");
    int available = count(object, perNode ? "numberAvailable" : "availableReplicas");
    return when(
        updated < wanted || available < wanted,
        "has %d updated and %d available of %d replicas".formatted(updated, available, wanted));
  }

  private static int count(JsonNode object, String statusField) {
    return object.path("status").path(statusField).asInt();
  }

  static Optional<String> when(boolean found, String finding) {
    return found ? Optional.of(finding) : Optional.empty();
  }

  /** Says so if the status is not yet about the present spec. */
  public static Optional<String> unobserved(JsonNode object) {
    return object.at("/status/observedGeneration").asLong()
            >= object.at("/metadata/generation").asLong()
        ? Optional.empty()
        : Optional.of("has not been observed by its controller");
  }

  /** The condition of a type; a missing node if there is none. */
  public static JsonNode condition(JsonNode object, String type) {
    return object
        .at("/status/conditions")
        .valueStream()
        .filter(each -> each.path("type").asText().equals(type))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  /** Whether the condition of a type is {@code True}. */
  public static boolean holds(JsonNode object, String type) {
    return condition(object, type).path("status").asText().equals("True");
  }
}

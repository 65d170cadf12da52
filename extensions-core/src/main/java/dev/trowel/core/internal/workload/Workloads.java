package dev.trowel.core.internal.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.Optional;

/** Reads the status of Deployments, StatefulSets and DaemonSets. Pure. */
public final class Workloads {
  private Workloads() {}

  /** What keeps a workload from having all of its replicas updated and available, if anything. */
  public static Optional<String> lack(String kind, JsonNode object) {
    JsonNode status = object.path("status");
    boolean perNode = kind.equals("DaemonSet");
    int wanted =
        perNode
            ? status.path("desiredNumberScheduled").asInt()
            : object.at("/spec/replicas").asInt(1);
    int updated = status.path(perNode ? "updatedNumberScheduled" : "updatedReplicas").asInt();
    int available = status.path(perNode ? "numberAvailable" : "availableReplicas").asInt();
    return unobserved(object)
        .or(
            () ->
                updated >= wanted && available >= wanted
                    ? Optional.empty()
                    : Optional.of(
                        "has %d updated and %d available of %d replicas"
                            .formatted(updated, available, wanted)));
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

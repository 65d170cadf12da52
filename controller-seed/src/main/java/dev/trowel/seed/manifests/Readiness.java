package dev.trowel.seed.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.error.ExtensionException;
import java.util.Optional;

/** Whether an object that was applied does its job yet. Pure. */
final class Readiness {
  private Readiness() {}

  /**
   * What the object lacks; empty if it is ready. For one that never will be, it raises an {@link
   * ExtensionException}.
   */
  static Optional<String> lack(ObjectId id, JsonNode object) {
    JsonNode status = object.path("status");
    if (object.path("metadata").has("deletionTimestamp")) {
      throw new ExtensionException(id + " is being deleted, and is created again once it has gone");
    }
    return switch (id.group() + "/" + id.kind()) {
      case "apiextensions.k8s.io/CustomResourceDefinition" ->
          unless(holds(status, "Established"), "is not established");
      case "apps/Deployment", "apps/StatefulSet" ->
          rollout(
              object,
              object.at("/spec/replicas").asInt(1),
              status.path("updatedReplicas").asInt(),
              status.path("availableReplicas").asInt());
      case "apps/DaemonSet" ->
          rollout(
              object,
              status.path("desiredNumberScheduled").asInt(),
              status.path("updatedNumberScheduled").asInt(),
              status.path("numberAvailable").asInt());
      case "batch/Job" -> {
        if (holds(status, "Failed")) {
          throw new ExtensionException(id + " has failed");
        }
        yield unless(holds(status, "Complete"), "is not complete");
      }
      default -> Optional.empty();
    };
  }

  private static Optional<String> rollout(JsonNode object, int wanted, int updated, int available) {
    return unless(
            object.at("/status/observedGeneration").asLong()
                >= object.at("/metadata/generation").asLong(),
            "has not been observed by its controller")
        .or(
            () ->
                unless(
                    updated >= wanted && available >= wanted,
                    "has %d updated and %d available of %d replicas"
                        .formatted(updated, available, wanted)));
  }

  private static boolean holds(JsonNode status, String condition) {
    return status
        .path("conditions")
        .valueStream()
        .anyMatch(
            each ->
                each.path("type").asText().equals(condition)
                    && each.path("status").asText().equals("True"));
  }

  private static Optional<String> unless(boolean fine, String lack) {
    return fine ? Optional.empty() : Optional.of(lack);
  }
}

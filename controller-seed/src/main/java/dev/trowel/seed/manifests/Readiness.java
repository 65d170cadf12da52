package dev.trowel.seed.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.workload.Workloads;
import java.util.Optional;

/** Whether an object that was applied does its job yet. Pure. */
final class Readiness {
  private Readiness() {}

  /**
   * What the object lacks; empty if it is ready. For one that never will be, it raises an {@link
   * ExtensionException}.
   */
  static Optional<String> lack(ObjectId id, JsonNode object) {

    if (object.path("metadata").has("deletionTimestamp")) {
      throw new ExtensionException(id + " is being deleted, and is created again once it has gone");
    }
    return switch (id.group() + "/" + id.kind()) {
      case "apiextensions.k8s.io/CustomResourceDefinition" ->
          unless(Workloads.holds(object, "Established"), "is not established");
      case "apps/Deployment", "apps/StatefulSet", "apps/DaemonSet" ->
          Workloads.lack(id.kind(), object);
      case "batch/Job" -> {
        if (Workloads.holds(object, "Failed")) {
          throw new ExtensionException(id + " has failed");
        }
        yield unless(Workloads.holds(object, "Complete"), "is not complete");
      }
      default -> Optional.empty();
    };
  }

  private static Optional<String> unless(boolean fine, String lack) {
    return fine ? Optional.empty() : Optional.of(lack);
  }
}

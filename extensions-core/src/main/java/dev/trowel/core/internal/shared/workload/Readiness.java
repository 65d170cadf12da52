package dev.trowel.core.internal.shared.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** Whether an object that was applied does its job yet. Pure. */
public final class Readiness {
  private Readiness() {}

  /**
   * The reason why an object is not ready, worded to follow its name; empty if it is ready. A
   * Deployment, StatefulSet or DaemonSet must be healthy and rolled out in full, a Job complete,
   * and a CRD established. An object of any other kind is ready once it exists.
   *
   * @throws ExtensionException if waiting is pointless: the object is being deleted, or is a Job
   *     that has failed
   */
  public static Optional<String> reasonNotReady(HasMetadata object) {
    JsonNode json = Json.tree(object);
    if (json.path("metadata").has("deletionTimestamp")) {
      throw hopeless(object, json, "is being deleted, and can be created again once it has gone");
    }
    String group = StringUtils.substringBefore(object.getApiVersion(), '/');
    return switch (group + "/" + object.getKind()) {
      case "apiextensions.k8s.io/CustomResourceDefinition" ->
          Workloads.when(!Workloads.holds(json, "Established"), "is not established");
      case "apps/Deployment", "apps/StatefulSet", "apps/DaemonSet" ->
          Workloads.reasonNotReady(object.getKind(), json);
      case "batch/Job" -> {
        if (Workloads.holds(json, "Failed")) {
          throw hopeless(object, json, "has failed");
        }
        yield Workloads.when(!Workloads.holds(json, "Complete"), "is not complete");
      }
      default -> Optional.empty();
    };
  }

  private static ExtensionException hopeless(HasMetadata object, JsonNode json, String finding) {
    return new ExtensionException(
        object.getKind() + " " + AnyObject.of(json).key() + " " + finding);
  }
}

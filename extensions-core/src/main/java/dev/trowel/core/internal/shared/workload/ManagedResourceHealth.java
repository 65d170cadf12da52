package dev.trowel.core.internal.shared.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.resource.ApiObject;
import java.util.Optional;

/**
 * Says in Gardener's words why a ManagedResource is not yet in a state. Each check includes the one
 * before it.
 */
public final class ManagedResourceHealth {
  private ManagedResourceHealth() {}

  /** Why its present spec is not applied, if it is not. */
  public static Optional<String> notApplied(ApiObject resource) {
    long observed = resource.field(Long.class, "status", "observedGeneration").orElse(0L);
    return observed == resource.generation()
        ? unless(resource, "ResourcesApplied", "True")
        : Optional.of(
            "observed generation of managed resource %s outdated (%s/%s)"
                .formatted(resource.key(), observed, resource.generation()));
  }

  /** Why its objects are not all healthy, if they are not. */
  public static Optional<String> notHealthy(ApiObject resource) {
    return notApplied(resource).or(() -> unless(resource, "ResourcesHealthy", "True"));
  }

  /** Why their rollout is unfinished, if it is. */
  public static Optional<String> notRolledOut(ApiObject resource) {
    return notHealthy(resource).or(() -> unless(resource, "ResourcesProgressing", "False"));
  }

  private static Optional<String> unless(ApiObject resource, String type, String wanted) {
    JsonNode condition = Workloads.condition(resource.json(), type);
    String status = condition.path("status").asText();
    if (status.equals(wanted)) {
      return Optional.empty();
    }
    return Optional.of(
        condition.isMissingNode()
            ? "condition %s for managed resource %s has not been reported yet"
                .formatted(type, resource.key())
            : "condition %s of managed resource %s is %s: %s"
                .formatted(type, resource.key(), status, condition.path("message").asText()));
  }
}

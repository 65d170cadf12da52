package dev.trowel.actuators.internal.pool;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import dev.trowel.core.internal.shared.workload.Workloads;
import dev.trowel.core.resource.ApiObject;
import java.util.List;
import java.util.Optional;

/** Judges MachineDeployments by their status. */
public final class DeploymentHealth {
  private record Expected(String type, String status, boolean required) {}

  private static final List<Expected> CONDITIONS =
      List.of(
          new Expected("Available", "True", true),
          new Expected("Progressing", "True", false),
          new Expected("ReplicaFailure", "False", false),
          new Expected("Frozen", "False", false));

  private DeploymentHealth() {}

  /** Why a deployment is unhealthy; empty if it is healthy. Failed machines do not count. */
  public static Optional<String> reasonUnhealthy(ApiObject deployment) {
    JsonNode json = deployment.json();
    long observed = json.at("/status/observedGeneration").asLong();
    if (observed < deployment.generation()) {
      return Optional.of(
          "observed generation outdated (%s/%s)".formatted(observed, deployment.generation()));
    }
    return CONDITIONS.stream().flatMap(expected -> mismatch(expected, json).stream()).findFirst();
  }

  /** The first failed machine of some deployments, or else the first that is unhealthy. */
  public static Optional<String> firstReasonUnhealthy(List<? extends ApiObject> deployments) {
    return deployments.stream()
        .flatMap(deployment -> deployment.json().at("/status/failedMachines").valueStream())
        .map(DeploymentHealth::failure)
        .findFirst()
        .or(() -> deployments.stream().flatMap(each -> namedReason(each).stream()).findFirst());
  }

  private static String failure(JsonNode machine) {
    return "machine \"%s\" failed: %s"
        .formatted(
            machine.path("name").asText(""), machine.at("/lastOperation/description").asText(""));
  }

  private static Optional<String> namedReason(ApiObject deployment) {
    return reasonUnhealthy(deployment)
        .map(
            why ->
                "machine deployment \"%s\" in namespace \"%s\" is unhealthy: %s"
                    .formatted(deployment.name(), deployment.namespace(), why));
  }

  private static Optional<String> mismatch(Expected expected, JsonNode deployment) {
    JsonNode condition = Workloads.condition(deployment, expected.type());
    if (condition.isMissingNode() && expected.required()) {
      return Optional.of("condition \"" + expected.type() + "\" is missing");
    }
    if (condition.isMissingNode() || condition.path("status").asText().equals(expected.status())) {
      return Optional.empty();
    }
    String message = CharMatcher.is('.').trimFrom(condition.path("message").asText(""));
    return Optional.of(message + " (" + condition.path("reason").asText("") + ")");
  }
}

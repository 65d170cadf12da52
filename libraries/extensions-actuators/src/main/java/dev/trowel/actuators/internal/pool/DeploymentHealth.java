package dev.trowel.actuators.internal.pool;

import static com.google.common.base.Strings.nullToEmpty;

import com.google.common.base.CharMatcher;
import dev.trowel.core.resource.ApiObject;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Judges MachineDeployments by their status. */
public final class DeploymentHealth {
  private record Expected(String type, String status, boolean required) {}

  private static final List<Expected> CONDITIONS =
      List.of(
          new Expected("Available", "True", true),
          new Expected("Progressing", "True", false),
          new Expected("ReplicaFailure", "False", false),
          new Expected("Frozen", "False", false));

  record Condition(
      @Nullable String type,
      @Nullable String status,
      @Nullable String reason,
      @Nullable String message) {}

  record Operation(@Nullable String description) {}

  record FailedMachine(@Nullable String name, @Nullable Operation lastOperation) {}

  record Status(
      long observedGeneration, List<Condition> conditions, List<FailedMachine> failedMachines) {}

  private DeploymentHealth() {}

  /** Why a deployment is unhealthy; empty if it is healthy. Failed machines do not count. */
  public static Optional<String> reasonUnhealthy(ApiObject deployment) {
    Status status = statusOf(deployment);
    if (status.observedGeneration() < deployment.generation()) {
      return Optional.of(
          "observed generation outdated (%s/%s)"
              .formatted(status.observedGeneration(), deployment.generation()));
    }
    return CONDITIONS.stream().flatMap(expected -> mismatch(expected, status).stream()).findFirst();
  }

  /** The first failed machine of some deployments, or else the first that is unhealthy. */
  public static Optional<String> firstReasonUnhealthy(List<? extends ApiObject> deployments) {
    return deployments.stream()
        .flatMap(deployment -> statusOf(deployment).failedMachines().stream())
        .map(DeploymentHealth::failure)
        .findFirst()
        .or(() -> deployments.stream().flatMap(each -> namedReason(each).stream()).findFirst());
  }

  private static String failure(FailedMachine machine) {
    return "machine \"%s\" failed: %s"
        .formatted(
            nullToEmpty(machine.name()),
            Optional.ofNullable(machine.lastOperation()).map(Operation::description).orElse(""));
  }

  private static Optional<String> namedReason(ApiObject deployment) {
    return reasonUnhealthy(deployment)
        .map(
            why ->
                "machine deployment \"%s\" in namespace \"%s\" is unhealthy: %s"
                    .formatted(deployment.name(), deployment.namespace(), why));
  }

  private static Optional<String> mismatch(Expected expected, Status status) {
    Optional<Condition> found =
        status.conditions().stream()
            .filter(each -> expected.type().equals(each.type()))
            .findFirst();
    if (found.isEmpty() && expected.required()) {
      return Optional.of("condition \"" + expected.type() + "\" is missing");
    }
    return found
        .filter(condition -> !expected.status().equals(condition.status()))
        .map(
            wrong ->
                CharMatcher.is('.').trimFrom(nullToEmpty(wrong.message()))
                    + " ("
                    + nullToEmpty(wrong.reason())
                    + ")");
  }

  private static Status statusOf(ApiObject deployment) {
    return deployment.field(Status.class, "status").orElse(new Status(0, List.of(), List.of()));
  }
}

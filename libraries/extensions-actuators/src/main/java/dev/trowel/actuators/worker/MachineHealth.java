package dev.trowel.actuators.worker;

import dev.trowel.actuators.internal.pool.DeploymentHealth;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.healthcheck.ConditionTypes;
import dev.trowel.healthcheck.Health;
import dev.trowel.healthcheck.HealthCheck;
import dev.trowel.healthcheck.HealthCheckController;
import dev.trowel.kinds.Worker;

/**
 * The health check for a Worker's machines, as in {@code
 * runner.with(MachineHealth.controller("acme"))}.
 */
public final class MachineHealth {
  private MachineHealth() {}

  /**
   * Returns a controller that reports {@link #check} as {@code EveryNodeReady} on the Workers of a
   * type.
   */
  public static Controller controller(String type) {
    return controller(type, KnownCodes.none());
  }

  /**
   * Works like {@link #controller(String)}, and adds the error codes that a table finds in the
   * message of a failed machine. Pass the table of the Worker's controller: machines that the
   * autoscaler asks for fail outside any reconcile, so only this condition can tell Gardener why.
   */
  public static Controller controller(String type, KnownCodes codes) {
    return HealthCheckController.builder(Worker.class, type)
        .check(ConditionTypes.EVERY_NODE_READY, check().withCodes(codes))
        .build();
  }

  /**
   * Returns the check alone, for a {@link HealthCheckController} with other options or further
   * checks. It names the first failed machine, or else the first MachineDeployment that is
   * outdated, unavailable, stalled or frozen. Each run is one list in the seed; the shoot is not
   * asked.
   */
  public static HealthCheck<Worker> check() {
    return (worker, surroundings) ->
        DeploymentHealth.firstReasonUnhealthy(
                surroundings.seed().list(Mcm.DEPLOYMENTS.in(worker.namespace())).toList())
            .map(Health::unhealthy)
            .orElseGet(Health::healthy);
  }
}

package dev.trowel.actuators.worker;

import dev.trowel.actuators.internal.pool.DeploymentHealth;
import dev.trowel.core.client.Source;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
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
  private static final Source<AnyObject> DEPLOYMENTS =
      Source.all(
          ResourceKind.untyped(
              "machine.sapcloud.io", "v1alpha1", "MachineDeployment", "machinedeployments", true));

  private MachineHealth() {}

  /**
   * A controller that reports {@link #check} as {@code EveryNodeReady} on the Workers of a type.
   */
  public static Controller controller(String type) {
    return HealthCheckController.builder(Worker.class, type)
        .check(ConditionTypes.EVERY_NODE_READY, check())
        .build();
  }

  /**
   * The check alone, for a {@link HealthCheckController} with other options or further checks. It
   * names the first failed machine, or else the first MachineDeployment that is outdated,
   * unavailable, stalled or frozen. Each run is one list in the seed; the shoot is not asked.
   */
  public static HealthCheck<Worker> check() {
    return (worker, surroundings) ->
        DeploymentHealth.firstProblem(
                surroundings.seed().list(DEPLOYMENTS.in(worker.namespace())).toList())
            .map(Health::unhealthy)
            .orElseGet(Health::healthy);
  }
}

package dev.trowel.examples.quarkus;

import dev.trowel.core.controller.Controller;
import dev.trowel.healthcheck.ConditionTypes;
import dev.trowel.healthcheck.Health;
import dev.trowel.healthcheck.HealthCheckController;
import dev.trowel.infrastructure.Infrastructure;

/** Tells the gardenlet whether a shoot's network still exists. */
final class NetworkCheck {
  private NetworkCheck() {}

  static Controller controller(NetworkActuator networks) {
    return HealthCheckController.builder(Infrastructure.class, "acme")
        .check(
            ConditionTypes.SYSTEM_COMPONENTS_HEALTHY,
            (infrastructure, surroundings) ->
                networks.hasNetwork(infrastructure)
                    ? Health.healthy()
                    : Health.unhealthy("the network is gone"))
        .build();
  }
}

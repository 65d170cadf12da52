package dev.trowel.examples.spring;

import dev.trowel.core.controller.Controller;
import dev.trowel.healthcheck.ConditionTypes;
import dev.trowel.healthcheck.Health;
import dev.trowel.healthcheck.HealthCheckController;
import dev.trowel.infrastructure.Infrastructure;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Tells the gardenlet whether a shoot's network still exists. */
@Configuration
class NetworkCheck {
  @Bean
  Controller networkHealth(NetworkActuator networks) {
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

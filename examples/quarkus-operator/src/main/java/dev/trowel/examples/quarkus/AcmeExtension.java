package dev.trowel.examples.quarkus;

import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.infrastructure.InfrastructureController;
import dev.trowel.webhook.WebhookServer;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

@Singleton
class AcmeExtension {
  @Produces
  @Singleton
  @Startup
  RunningControllers start(
      KubernetesClient client,
      MeterRegistry registry,
      NetworkActuator networks,
      WebhookSettings webhooks) {
    return Controllers.builder(client)
        .name("provider-acme")
        .with(InfrastructureController.builder("acme", networks).build())
        .with(NetworkCheck.controller(networks))
        .with(WebhookServer.of(webhooks, RegionValidator.webhook()))
        .metrics(registry)
        .start();
  }

  /** A disposer could run after Quarkus has closed the client, too late to release the Lease. */
  void stop(@Observes ShutdownEvent event, RunningControllers running) {
    running.close();
  }

  @Produces
  @Liveness
  HealthCheck liveness(RunningControllers running) {
    return () -> response(running.whyUnhealthy());
  }

  @Produces
  @Readiness
  HealthCheck readiness(RunningControllers running) {
    return () -> response(running.whyNotReady());
  }

  private static HealthCheckResponse response(List<String> reasons) {
    return HealthCheckResponse.named("trowel")
        .status(reasons.isEmpty())
        .withData("reasons", String.join("; ", reasons))
        .build();
  }
}

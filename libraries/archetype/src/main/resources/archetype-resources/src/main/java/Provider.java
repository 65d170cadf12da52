package ${package};

import dev.trowel.core.controller.Controller;
import dev.trowel.infrastructure.InfrastructureController;
import dev.trowel.runner.ExtensionRunner;
import dev.trowel.webhook.Webhook;
import dev.trowel.webhook.Webhooks;

/** The extension's process; see --help. */
public final class Provider {
  private Provider() {}

  static Controller controller(Cloud cloud) {
    return InfrastructureController.builder("${providerType}", new InfrastructureActuator(cloud)).build();
  }

  static Webhook webhook() {
    return Webhooks.controlPlane("${providerType}", new ControlPlaneEnsurer());
  }

  public static void main(String[] args) {
    ExtensionRunner.named("${artifactId}").with(controller(new Cloud())).with(webhook()).run(args);
  }
}

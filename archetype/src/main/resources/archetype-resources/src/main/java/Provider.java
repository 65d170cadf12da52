package ${package};

import dev.trowel.core.controller.Controller;
import dev.trowel.infrastructure.InfrastructureController;
import dev.trowel.runner.ExtensionRunner;

/** The extension's process; see --help. */
public final class Provider {
  private Provider() {}

  static Controller controller(Cloud cloud) {
    return InfrastructureController.builder("${providerType}", new InfrastructureActuator(cloud)).build();
  }

  public static void main(String[] args) {
    ExtensionRunner.named("${artifactId}").with(controller(new Cloud())).run(args);
  }
}

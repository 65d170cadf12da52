package ${package};

import dev.trowel.components.Components;
import dev.trowel.components.Rendering;
import dev.trowel.components.access.GenericKubeconfig;
import dev.trowel.components.image.ImageVector;
import dev.trowel.core.controller.Controller;
import dev.trowel.kinds.Extension;
import dev.trowel.kinds.ExtensionController;
import dev.trowel.runner.ExtensionRunner;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.List;

/** The extension's process; see --help. */
public final class ServiceExtension {
  private static final String TYPE = "${providerType}";

  /** What the shoot's owner writes. */
  record Config(boolean showLabels) {}

  private ServiceExtension() {}

  /** Deletion, migration and hibernation all follow from this declaration. */
  static Controller controller() {
    Components<Extension> components =
        Components.<Extension>named(TYPE)
            .images(ImageVector.load("images.yaml"))
            .shootAccess(TYPE)
            .inSeed((extension, shoot) -> List.of(agent(extension, shoot)))
            .inShoot("shoot.yaml");
    return ExtensionController.builder(TYPE, components).build();
  }

  private static Deployment agent(Extension extension, Rendering shoot) {
    Config config = extension.providerConfig(Config.class);
    Deployment deployment = shoot.load("seed.yaml", Deployment.class);
    deployment.getSpec().setReplicas(shoot.replicas(1));

    PodSpec pod = deployment.getSpec().getTemplate().getSpec();
    Container container = pod.getContainers().get(0);
    container.setImage(shoot.image("agent"));
    container.getArgs().add("--show-labels=" + config.showLabels());
    container.getArgs().add("--kubeconfig=" + GenericKubeconfig.PATH);
    shoot.injectKubeconfig(pod, TYPE);
    return deployment;
  }

  public static void main(String[] args) {
    ExtensionRunner.named("${artifactId}").with(controller()).run(args);
  }
}

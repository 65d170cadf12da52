package dev.trowel.examples.descheduler;

import static dev.trowel.healthcheck.ConditionTypes.CONTROL_PLANE_HEALTHY;
import static dev.trowel.healthcheck.ConditionTypes.SYSTEM_COMPONENTS_HEALTHY;

import dev.trowel.components.Components;
import dev.trowel.components.Rendering;
import dev.trowel.components.checksum.Unique;
import dev.trowel.components.image.ImageVector;
import dev.trowel.core.controller.Controller;
import dev.trowel.healthcheck.HealthCheckController;
import dev.trowel.healthcheck.HealthChecks;
import dev.trowel.kinds.Extension;
import dev.trowel.kinds.ExtensionController;
import dev.trowel.runner.ExtensionRunner;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.List;
import java.util.Map;

/** Serves Extensions of the type {@code descheduler}. */
public final class Descheduler {
  private static final String NAME = "descheduler";

  static final Components<Extension> COMPONENTS =
      Components.<Extension>named(NAME)
          .images(ImageVector.load("descheduler/images.yaml"))
          .shootAccess(NAME)
          .serverCertificate(NAME)
          .inSeed((extension, shoot) -> workload(extension.providerConfig(Policy.class), shoot))
          .inSeed((extension, shoot) -> monitoring(shoot))
          .inSeed("descheduler/service.yaml")
          .inShoot("descheduler/rbac.yaml");

  private Descheduler() {}

  private static List<HasMetadata> workload(Policy policy, Rendering shoot) {
    ConfigMap config = shoot.load("descheduler/policy.yaml", ConfigMap.class);
    config.getData().replaceAll((file, defaults) -> policy.laidOver(defaults));
    config = Unique.of(config);
    Deployment deployment = shoot.load("descheduler/deployment.yaml", Deployment.class);
    deployment.getSpec().setReplicas(shoot.replicas(1));
    var pod = deployment.getSpec().getTemplate().getSpec();
    pod.getContainers().get(0).setImage(shoot.image(NAME));
    pod.getVolumes().get(0).getConfigMap().setName(config.getMetadata().getName());
    pod.getVolumes().get(1).getSecret().setSecretName(shoot.certificateSecret(NAME));
    shoot.injectKubeconfig(pod, NAME);
    return List.of(config, deployment);
  }

  private static List<HasMetadata> monitoring(Rendering shoot) {
    var monitor = shoot.load("descheduler/monitor.yaml", GenericKubernetesResource.class);
    Map<String, String> ca = monitor.get("spec", "endpoints", 0, "tlsConfig", "ca", "secret");
    ca.put("name", shoot.bundleSecret(NAME));
    var served = shoot.context().seed().discover(monitor.getApiVersion(), monitor.getKind());
    return served.isPresent() ? List.of(monitor) : List.of();
  }

  static HealthCheckController.Builder<Extension> health() {
    HealthChecks seed = HealthChecks.inSeed();
    return HealthCheckController.builder(Extension.class, NAME)
        .check(CONTROL_PLANE_HEALTHY, seed.managedResource("extension-descheduler-seed"))
        .check(SYSTEM_COMPONENTS_HEALTHY, seed.managedResource("extension-descheduler-shoot"));
  }

  /** Takes the runner's flags. */
  public static void main(String[] args) {
    Controller controller = ExtensionController.builder(NAME, COMPONENTS).build();
    ExtensionRunner.named("extension-descheduler").with(controller, health().build()).run(args);
  }
}

package dev.trowel.examples.local;

import dev.trowel.actuators.controlplane.ControlPlaneActuator;
import dev.trowel.components.Rendering;
import dev.trowel.components.image.ImageVector;
import dev.trowel.kinds.ControlPlane;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.List;

/** A cloud-controller-manager with its settings in the seed, and a storage class in the shoot. */
final class LocalControlPlane {
  private static final String CONTROLLER = "cloud-controller-manager";
  private static final String CONFIG = "cloud-provider-config";

  private LocalControlPlane() {}

  static ControlPlaneActuator actuator() {
    return ControlPlaneActuator.builder("provider-local")
        .images(ImageVector.load("local/images.yaml"))
        .shootAccess(CONTROLLER)
        .serverCertificate(CONTROLLER)
        .configuration((controlPlane, shoot) -> List.of(config(controlPlane)))
        .inSeed((controlPlane, shoot) -> List.of(cloudController(shoot)))
        .storageClasses("local/storage-class.yaml")
        .build();
  }

  private static ConfigMap config(ControlPlane controlPlane) {
    ConfigMapBuilder config =
        new ConfigMapBuilder().withNewMetadata().withName(CONFIG).endMetadata();
    // A deletion renders this too, perhaps for a shoot that never got a network.
    controlPlane
        .infrastructureProviderStatus(InfrastructureStatus.class)
        .ifPresent(status -> config.addToData("network", status.network()));
    return config.addToData("region", controlPlane.spec().region()).build();
  }

  private static Deployment cloudController(Rendering shoot) {
    Deployment deployment = shoot.load("local/cloud-controller-manager.yaml", Deployment.class);
    deployment.getSpec().setReplicas(shoot.replicas(1));
    PodSpec pod = deployment.getSpec().getTemplate().getSpec();
    pod.getContainers().get(0).setImage(shoot.image(CONTROLLER));
    pod.getVolumes()
        .get(0)
        .getSecret()
        .setSecretName(shoot.certificateSecret(CONTROLLER + "-server"));
    shoot.injectKubeconfig(pod, CONTROLLER);
    shoot.rollWithConfigMap(deployment.getSpec().getTemplate(), CONFIG);
    return deployment;
  }
}

package dev.trowel.actuators.controlplane;

import dev.trowel.components.Rendering;
import dev.trowel.kinds.ControlPlane;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.List;

/** A provider that has all five parts. */
final class AcmePlane {
  static final String CONTROLLER = "cloud-controller-manager";
  static final String SPEC = "{type: %s, infrastructureProviderStatus: {network: net-1}}";

  record Network(String network) {}

  private AcmePlane() {}

  static ControlPlaneActuator.Builder builder() {
    return ControlPlaneActuator.builder("provider-acme")
        .secretsManager(manager -> manager.keys(AcmePlane::smallKey))
        .shootAccess(CONTROLLER)
        .serverCertificate(CONTROLLER)
        .configuration((plane, shoot) -> List.of(configuration(plane, shoot)))
        .inSeed((plane, shoot) -> List.of(controller(shoot)))
        .inShoot((plane, shoot) -> List.of(configMap("driver", plane.spec().region())))
        .shootCrds("acme/crds.yaml")
        .storageClasses("acme/storage-classes.yaml");
  }

  static Deployment controller(Rendering shoot) {
    Deployment deployment = shoot.load("acme/cloud-controller.yaml", Deployment.class);
    deployment.getSpec().setReplicas(shoot.replicas(1));
    PodTemplateSpec pods = deployment.getSpec().getTemplate();
    shoot.rollWithSecret(pods, "cloudprovider");
    shoot.rollWithConfigMap(pods, "cloud-provider-config");
    pods.getSpec()
        .getVolumes()
        .get(0)
        .getSecret()
        .setSecretName(shoot.certificateSecret(CONTROLLER + "-server"));
    shoot.injectKubeconfig(pods.getSpec(), CONTROLLER);
    return deployment;
  }

  static KeyPair smallKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(1024);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static ConfigMap configuration(ControlPlane plane, Rendering shoot) {
    return configMap(
        "cloud-provider-config",
        shoot.context().secret().text("user")
            + "@"
            + plane.infrastructure(Network.class).network());
  }

  private static ConfigMap configMap(String name, String value) {
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withName(name)
        .endMetadata()
        .addToData("value", value)
        .build();
  }
}

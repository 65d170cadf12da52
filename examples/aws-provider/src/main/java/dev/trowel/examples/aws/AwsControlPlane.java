package dev.trowel.examples.aws;

import dev.trowel.actuators.controlplane.ControlPlaneActuator;
import dev.trowel.components.Rendering;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Cluster;
import dev.trowel.kinds.ControlPlane;
import dev.trowel.webhook.edit.Flags;
import dev.trowel.webhook.edit.Items;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The cloud-controller-manager, the EBS CSI driver, the route controller and a storage class. */
final class AwsControlPlane {
  private static final String CLOUD_CONTROLLER = "cloud-controller-manager";
  private static final String ROUTE_CONTROLLER = "aws-custom-route-controller";
  private static final String CONFIG = "cloud-provider-config";
  private static final List<String> WITH_ACCESS =
      List.of(CLOUD_CONTROLLER, ROUTE_CONTROLLER, "csi-provisioner", "csi-attacher", "csi-resizer");

  private AwsControlPlane() {}

  static ControlPlaneActuator actuator() {
    ControlPlaneActuator.Builder builder =
        ControlPlaneActuator.builder("provider-aws").images(AwsProvider.IMAGES);
    WITH_ACCESS.forEach(builder::shootAccess);
    return builder
        // The Go provider runs these controllers too, and leaves their tokens behind.
        .formerShootAccess(
            "aws-ipam-controller",
            "aws-load-balancer-controller",
            "csi-snapshot-controller",
            "csi-snapshotter",
            "csi-volume-modifier")
        .configuration((plane, shoot) -> List.of(cloudConfig(plane)))
        .inSeed(AwsControlPlane::inSeed)
        .inShoot((plane, shoot) -> inShoot(shoot))
        .storageClasses((plane, shoot) -> List.of(storageClass(plane, shoot)))
        .build();
  }

  private static ConfigMap cloudConfig(ControlPlane plane) {
    InfrastructureStatus infra = plane.infrastructure(InfrastructureStatus.class);
    InfrastructureStatus.Subnet subnet =
        InfrastructureStatus.first("public subnet", infra.subnets(InfrastructureStatus.PUBLIC));
    String text =
        """
        [Global]
        KubernetesClusterID=%1$s
        KubernetesClusterTag=%1$s
        VPC=%2$s
        SubnetID=%3$s
        Zone=%4$s
        DisableSecurityGroupIngress=true
        """
            .formatted(
                Json.text(plane.namespace()),
                Json.text(infra.vpc().id()),
                Json.text(subnet.id()),
                Json.text(subnet.zone()));
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withName(CONFIG)
        .endMetadata()
        .addToData("cloudprovider.conf", text)
        .build();
  }

  private static List<HasMetadata> inSeed(ControlPlane plane, Rendering shoot) {
    ControlPlaneConfig config = plane.providerConfig(ControlPlaneConfig.class);
    Map<String, String> variables =
        Map.of(
            "AWS_REGION", Logins.region(plane.spec().region()),
            "CLUSTER_NAME", shoot.namespace(),
            "POD_NETWORK", String.join(",", shoot.cluster().podNetworks()));
    Deployment cloudController = deployment(shoot, CLOUD_CONTROLLER, variables);
    shoot.rollWithConfigMap(cloudController.getSpec().getTemplate(), CONFIG);
    config
        .featureGates()
        .forEach(
            (gate, on) ->
                Flags.of(cloudController, CLOUD_CONTROLLER)
                    .addToList("--feature-gates", gate + "=" + on));
    List<HasMetadata> objects =
        new ArrayList<>(
            List.of(cloudController, deployment(shoot, "csi-driver-controller", variables)));
    if (needsPodRoutes(config, shoot.cluster())) {
      objects.add(deployment(shoot, ROUTE_CONTROLLER, variables));
      objects.addAll(shoot.loadAll("aws/route-controller-rights.yaml"));
    }
    return objects;
  }

  /** Without an overlay network, pods reach each other only by routes in the VPC. */
  private static boolean needsPodRoutes(ControlPlaneConfig config, Cluster cluster) {
    return config
            .cloudControllerManager()
            .filter(ControlPlaneConfig.CloudController::useCustomRouteController)
            .isPresent()
        || !cluster
            .shoot()
            .flatMap(
                it ->
                    it.field(
                        Boolean.class,
                        "spec",
                        "networking",
                        "providerConfig",
                        "overlay",
                        "enabled"))
            .orElse(true);
  }

  /** In the files, a container is named after its image, and its arguments use the variables. */
  private static Deployment deployment(
      Rendering shoot, String name, Map<String, String> variables) {
    Deployment deployment = shoot.load("aws/" + name + ".yaml", Deployment.class);
    deployment.getSpec().setReplicas(shoot.replicas(1));
    shoot.rollWithSecret(deployment.getSpec().getTemplate(), "cloudprovider");
    PodSpec pod = deployment.getSpec().getTemplate().getSpec();
    for (Container container : pod.getContainers()) {
      container.setImage(shoot.image(container.getName()));
      new TreeMap<>(variables)
          .forEach((key, value) -> Items.env(container).put(new EnvVar(key, value, null)));
      if (WITH_ACCESS.contains(container.getName())) {
        shoot.injectKubeconfig(pod, container.getName(), container.getName());
      }
    }
    return deployment;
  }

  private static List<HasMetadata> inShoot(Rendering shoot) {
    DaemonSet driver = shoot.load("aws/csi-driver-node.yaml", DaemonSet.class);
    driver
        .getSpec()
        .getTemplate()
        .getSpec()
        .getContainers()
        .forEach(it -> it.setImage(shoot.image(it.getName())));
    return Stream.<HasMetadata>concat(Stream.of(driver), shoot.loadAll("aws/shoot.yaml").stream())
        .toList();
  }

  private static StorageClass storageClass(ControlPlane plane, Rendering shoot) {
    StorageClass storageClass = shoot.load("aws/storage-class.yaml", StorageClass.class);
    if (plane
        .providerConfig(ControlPlaneConfig.class)
        .storage()
        .flatMap(ControlPlaneConfig.Storage::managedDefaultClass)
        .orElse(true)) {
      storageClass
          .getMetadata()
          .getAnnotations()
          .put("storageclass.kubernetes.io/is-default-class", "true");
    }
    return storageClass;
  }
}

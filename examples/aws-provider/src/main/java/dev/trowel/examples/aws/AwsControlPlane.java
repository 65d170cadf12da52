package dev.trowel.examples.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import dev.trowel.actuators.controlplane.ControlPlaneActuator;
import dev.trowel.components.Rendering;
import dev.trowel.core.Context;
import dev.trowel.core.FieldError;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.version.Versions;
import dev.trowel.kinds.ControlPlane;
import dev.trowel.webhook.ShootWebhooks;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The cloud-controller-manager, the route controller, and the EBS CSI driver with snapshots. */
final class AwsControlPlane {
  private static final String CLOUD_CONTROLLER = "cloud-controller-manager";
  private static final String ROUTE_CONTROLLER = "aws-custom-route-controller";
  private static final String CONFIG = "cloud-provider-config";
  private static final List<String> WITH_ACCESS =
      List.of(
          CLOUD_CONTROLLER,
          ROUTE_CONTROLLER,
          "csi-provisioner",
          "csi-attacher",
          "csi-resizer",
          "csi-snapshotter",
          "csi-snapshot-controller",
          "csi-volume-modifier");

  /** The node driver's flags that a Shoot can set by annotations, and the forms of their values. */
  private static final Map<String, String> NODE_FLAGS =
      ImmutableMap.of(
          "volume-attach-limit", "-?\\d{1,9}",
          "reserved-volume-attachments", "-?\\d{1,9}",
          "legacy-xfs", "true|false|True|False|TRUE|FALSE|[tfTF01]");

  private AwsControlPlane() {}

  static ControlPlaneActuator actuator(ShootWebhooks... inShoots) {
    ControlPlaneActuator.Builder builder =
        ControlPlaneActuator.builder("provider-aws").images(AwsProvider.IMAGES);
    WITH_ACCESS.forEach(builder::shootAccess);
    Stream.of(inShoots).forEach(builder::shootWebhooks);
    return builder
        // provider-aws keeps tokens for these controllers even where it does not run them.
        .formerShootAccess("aws-ipam-controller", "aws-load-balancer-controller")
        .configuration((plane, shoot) -> List.of(cloudConfig(plane)))
        .inSeed(AwsControlPlane::inSeed)
        .inShoot((plane, shoot) -> inShoot(shoot))
        .shootCrds("aws/snapshot-crds.yaml")
        .storageClasses(AwsControlPlane::storageClasses)
        .build();
  }

  static List<FieldError> findings(ControlPlane plane, Context context) {
    String path = "spec.providerConfig";
    Map<String, JsonNode> fields = Unsupported.in(path, plane.providerConfig(JsonNode.class));
    return Stream.of(
            plane.providerConfig(ControlPlaneConfig.class).findings(path),
            annotationFindings(context.cluster().requireShoot()),
            Unsupported.findings(plane, context, fields))
        .flatMap(List::stream)
        .toList();
  }

  static List<FieldError> annotationFindings(Shoot shoot) {
    List<FieldError> findings = new ArrayList<>();
    NODE_FLAGS.forEach(
        (name, form) -> {
          String field = "the Shoot's annotation " + AwsProvider.GROUP + "/" + name;
          annotation(shoot, name)
              .filter(value -> !value.matches(form))
              .ifPresent(it -> findings.add(FieldError.invalid(field, it, "must match " + form)));
        });
    return findings;
  }

  private static Optional<String> annotation(Shoot shoot, String name) {
    return Optional.ofNullable(shoot.annotations().get(AwsProvider.GROUP + "/" + name));
  }

  private static ConfigMap cloudConfig(ControlPlane plane) {
    InfrastructureStatus infra = plane.infrastructure(InfrastructureStatus.class);
    InfrastructureStatus.Subnet subnet =
        InfrastructureStatus.first(
            "subnet", Stream.of("public", "internal", "nodes").flatMap(infra::subnets));
    String text =
        """
        [Global]
        KubernetesClusterID=%1$s
        KubernetesClusterTag=%1$s
        VPC=%2$s
        SubnetID=%3$s
        Zone=%4$s
        DisableSecurityGroupIngress=true
        NodeIPFamilies="ipv4"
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
    Deployment csi = deployment(shoot, "csi-driver-controller", variables);
    Shoot spec = shoot.cluster().requireShoot();
    if (annotation(spec, "enable-volume-attributes-class").orElse("").matches("(?i)true|t|1")
        && Versions.compare(spec.kubernetesVersion().orElseThrow(), "<", "1.34")) {
      Stream.of("csi-provisioner", "csi-resizer")
          .forEach(it -> Flags.of(csi, it).set("--feature-gates", "VolumeAttributesClass=true"));
    }
    // provider-aws's health check expects this Deployment even where it has nothing to do.
    Deployment routes = deployment(shoot, ROUTE_CONTROLLER, variables);
    if (hasOverlay(spec) && !config.usesRouteController()) {
      routes.getSpec().setReplicas(0);
    }
    List<HasMetadata> objects = new ArrayList<>(List.of(cloudController, csi, routes));
    objects.add(deployment(shoot, "csi-snapshot-controller", Map.of()));
    objects.addAll(shoot.loadAll("aws/route-controller-rights.yaml"));
    objects.addAll(shoot.loadAll("aws/companions.yaml"));
    return objects;
  }

  /** Without an overlay network, pods reach each other only by routes in the VPC. */
  private static boolean hasOverlay(Shoot shoot) {
    return shoot.json().at("/spec/networking/providerConfig/overlay/enabled").asBoolean(true);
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
    List<Container> containers = driver.getSpec().getTemplate().getSpec().getContainers();
    containers.forEach(it -> it.setImage(shoot.image(it.getName())));
    Shoot spec = shoot.cluster().requireShoot();
    for (String name : NODE_FLAGS.keySet()) {
      annotation(spec, name).ifPresent(it -> Flags.of(containers.get(0)).set("--" + name, it));
    }
    List<HasMetadata> objects = new ArrayList<>(shoot.loadAll("aws/shoot.yaml"));
    objects.add(driver);
    String api =
        policyApi(shoot.kubernetesVersion(), spec.json().at("/spec/kubernetes/kubeAPIServer"));
    boolean calico = spec.json().at("/spec/networking/type").asText().equals("calico");
    if (calico && !hasOverlay(spec) && !api.isEmpty()) {
      shoot
          .loadAll("aws/calico-policy.yaml")
          .forEach(it -> objects.add(AnyObject.of(it.json().put("apiVersion", api))));
    }
    return objects;
  }

  /** The API in which a shoot serves MutatingAdmissionPolicies; empty if it serves none. */
  private static String policyApi(String kubernetes, JsonNode apiServer) {
    String api = "admissionregistration.k8s.io/v1";
    if (Versions.compare(kubernetes, ">=", "1.36")) {
      return api;
    }
    api += Versions.compare(kubernetes, ">=", "1.34") ? "beta1" : "alpha1";
    boolean gate = apiServer.at("/featureGates/MutatingAdmissionPolicy").asBoolean();
    return gate && apiServer.path("runtimeConfig").path(api).asBoolean() ? api : "";
  }

  private static List<AnyObject> storageClasses(ControlPlane plane, Rendering shoot) {
    boolean asDefault = plane.providerConfig(ControlPlaneConfig.class).managesDefaultClass();
    List<AnyObject> classes = new ArrayList<>();
    for (AnyObject each : shoot.loadAll("aws/storage-classes.yaml")) {
      ObjectNode json = each.json();
      ObjectNode annotations = json.withObject("/metadata/annotations");
      annotations.properties().removeIf(it -> !asDefault && it.getKey().endsWith("default-class"));
      classes.add(AnyObject.of(json));
    }
    return classes;
  }
}

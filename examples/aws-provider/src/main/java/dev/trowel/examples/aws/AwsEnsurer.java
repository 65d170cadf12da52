package dev.trowel.examples.aws;

import static dev.trowel.examples.aws.AwsProvider.resource;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.actuators.worker.MachineSidecar;
import dev.trowel.components.access.WorkloadIdentity;
import dev.trowel.core.model.Shoot;
import dev.trowel.kinds.OperatingSystemConfig.Content;
import dev.trowel.kinds.OperatingSystemConfig.File;
import dev.trowel.kinds.OperatingSystemConfig.ImageFile;
import dev.trowel.kinds.OperatingSystemConfig.Unit;
import dev.trowel.webhook.Ensurer;
import dev.trowel.webhook.EnsurerContext;
import dev.trowel.webhook.Webhook;
import dev.trowel.webhook.Webhooks;
import dev.trowel.webhook.edit.FileContents;
import dev.trowel.webhook.edit.Flags;
import dev.trowel.webhook.edit.Items;
import dev.trowel.webhook.edit.UnitFile;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.List;
import java.util.Map;

/** Fits Gardener's control plane and kubelets to AWS. */
final class AwsEnsurer implements Ensurer {
  private static final String DRIVER = "machine-controller-manager-provider-aws";
  private static final String ECR_HELPER = "ecr-credential-provider";
  private static final String ECR_CONFIG = "/opt/gardener/ecr-credential-provider-config.json";
  private static final String NEIGHBOURS = "net.ipv4.neigh.default.gc_thresh1";

  static List<Webhook> webhooks() {
    return List.of(
        Webhooks.controlPlane(
            AwsProvider.TYPE,
            MachineSidecar.of(AwsProvider.TYPE, AwsProvider.IMAGES.find(DRIVER).reference()),
            new AwsEnsurer()),
        Webhooks.cloudProvider(
            AwsProvider.TYPE,
            (secret, context) ->
                Logins.complete(
                    secret, context.cluster().shoot().flatMap(Shoot::region).orElse(""))),
        Webhooks.seedProvider(AwsProvider.TYPE, new EtcdStorage()));
  }

  /** Gardener has the load balancer of the nginx-ingress addon send the PROXY protocol. */
  static Webhook nginxIngress() {
    return Webhooks.shoot(
            ConfigMap.class, (map, old) -> map.getData().put("use-proxy-protocol", "true"))
        .withName("shoot-configmap")
        .withObjectLabels(
            Map.of("app", "nginx-ingress", "component", "controller", "release", "addons"));
  }

  @Override
  public void kubeControllerManager(Deployment deployment, EnsurerContext<Deployment> context) {
    Flags.of(deployment, "kube-controller-manager").set("--cloud-provider", "external");
  }

  /** The driver gets the token of a workload identity, if the Secret has one. */
  @Override
  public void machineControllerManager(Deployment deployment, EnsurerContext<Deployment> context) {
    Items.volumes(deployment)
        .put(
            new VolumeBuilder()
                .withName("workload-identity")
                .withNewSecret()
                .withSecretName("cloudprovider")
                .withDefaultMode(0644)
                .withOptional(true)
                .addNewItem()
                .withKey("token")
                .withPath("token")
                .endItem()
                .endSecret()
                .build());
    Items.mounts(Items.containers(deployment).get("machine-controller-manager-aws"))
        .put(
            new VolumeMountBuilder()
                .withName("workload-identity")
                .withMountPath(WorkloadIdentity.TOKEN_PATH.replaceFirst("/token$", ""))
                .withReadOnly(true)
                .build());
  }

  @Override
  public void kubeletService(UnitFile unit, EnsurerContext<UnitFile> context) {
    unit.editFlags(
        flags -> {
          flags.set("--cloud-provider", "external");
          if (isOn(context, "enableECRAccess")) {
            flags
                .set("--image-credential-provider-config", ECR_CONFIG)
                .set("--image-credential-provider-bin-dir", "/opt/bin/");
          }
        });
    // The cloud-controller-manager finds a node by its private DNS name.
    unit.add("Service", "ExecStartPre", "/bin/sh -c 'hostnamectl set-hostname $(hostname -f)'");
  }

  @Override
  public void kubeletConfiguration(ObjectNode config, EnsurerContext<ObjectNode> context) {
    config.put("enableControllerAttachDetach", true);
  }

  /**
   * AWS gives a new machine an old address, so stale ARP entries must expire. The last line wins.
   */
  @Override
  public String kernelSettings(String text, EnsurerContext<String> context) {
    String setting = NEIGHBOURS + " = 0";
    return text.lines().anyMatch(setting::equals) ? text : text + "\n" + setting + "\n";
  }

  @Override
  public void files(Items<File> files, EnsurerContext<List<File>> context) {
    if (isOn(context, "enableECRAccess")) {
      String image =
          AwsProvider.IMAGES.find(ECR_HELPER, null, context.kubeletVersion()).reference();
      files.put(
          new File(
              "/opt/bin/" + ECR_HELPER,
              0755,
              new Content(null, null, new ImageFile(image, "/bin/" + ECR_HELPER), null),
              null));
      files.put(FileContents.file(ECR_CONFIG, 0644, resource("ecr-credential-provider.json")));
    }
    if (isOn(context, "enableMTUCustomizer")) {
      files.put(
          FileContents.file("/opt/bin/mtu-customizer.sh", 0755, resource("mtu-customizer.sh")));
    }
  }

  @Override
  public void units(Items<Unit> units, EnsurerContext<List<Unit>> context) {
    if (isOn(context, "enableMTUCustomizer")) {
      units.put(
          new Unit(
              "custom-mtu.service",
              "start",
              true,
              resource("custom-mtu.service"),
              List.of(),
              List.of()));
    }
  }

  private static boolean isOn(EnsurerContext<?> context, String field) {
    return context
        .cluster()
        .shoot()
        .flatMap(
            shoot -> shoot.field(Boolean.class, "spec", "provider", "infrastructureConfig", field))
        .orElse(true);
  }
}

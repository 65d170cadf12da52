package dev.trowel.actuators.worker;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.components.access.GenericKubeconfig;
import dev.trowel.core.json.Json;
import dev.trowel.webhook.Ensurer;
import dev.trowel.webhook.EnsurerContext;
import dev.trowel.webhook.edit.Items;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.List;

/**
 * Adds a provider's cloud driver to machine-controller-manager, which cannot create machines
 * without a driver. The container is named {@code machine-controller-manager-<provider>}, and gets
 * a policy in the VerticalPodAutoscaler. An Ensurer that follows this one can change the container
 * and the policy.
 *
 * <pre>{@code
 * Webhooks.controlPlane("acme", MachineSidecar.of("acme", image), new AcmeEnsurer())
 * }</pre>
 */
public final class MachineSidecar implements Ensurer {
  private static final int PORT = 10259;

  private final String name;
  private final String image;

  private MachineSidecar(String name, String image) {
    this.name = name;
    this.image = image;
  }

  /**
   * Returns the sidecar of a provider.
   *
   * @param provider such as {@code aws}; to take over from a Go provider, the name that it used
   * @param image the driver's container image
   */
  public static MachineSidecar of(String provider, String image) {
    checkArgument(
        provider.matches("[a-z0-9-]{0,35}[a-z0-9]"),
        "\"%s\" cannot be part of a container's name; use at most 36 lower-case letters, digits and"
            + " -",
        provider);
    checkArgument(!image.isBlank(), "the image of the sidecar must not be blank");
    return new MachineSidecar("machine-controller-manager-" + provider, image);
  }

  @Override
  public void machineControllerManager(Deployment deployment, EnsurerContext<Deployment> context) {
    Items.containers(deployment)
        .put(container(context.namespace(), context.cluster().requireShoot().isSelfHosted()));
  }

  @Override
  public void machineControllerManagerVpa(ObjectNode vpa, EnsurerContext<ObjectNode> context) {
    Items.containerPolicies(vpa)
        .put(Json.object().put("containerName", name).put("controlledValues", "RequestsOnly"));
  }

  private Container container(String namespace, boolean selfHosted) {
    ContainerBuilder container =
        new ContainerBuilder()
            .withName(name)
            .withImage(image)
            .withImagePullPolicy("IfNotPresent")
            .withArgs(arguments(namespace, target(namespace, selfHosted)))
            .addNewPort()
            .withName("providermetrics")
            .withContainerPort(PORT)
            .withProtocol("TCP")
            .endPort()
            .withLivenessProbe(liveness())
            .withNewResources()
            .addToRequests("cpu", new Quantity("10m"))
            .addToRequests("memory", new Quantity("20Mi"))
            .endResources()
            .withNewSecurityContext()
            .withAllowPrivilegeEscalation(false)
            .endSecurityContext();
    if (!selfHosted) {
      container
          .addNewVolumeMount()
          .withName("kubeconfig")
          .withMountPath(GenericKubeconfig.DIRECTORY)
          .withReadOnly(true)
          .endVolumeMount();
    }
    return container.build();
  }

  /** A self-hosted shoot is the cluster that the driver runs in, or else it does not exist yet. */
  static String target(String namespace, boolean selfHosted) {
    if (!selfHosted) {
      return GenericKubeconfig.PATH;
    }
    return namespace.equals("kube-system") ? "" : "none";
  }

  private static List<String> arguments(String namespace, String target) {
    return List.of(
        "--control-kubeconfig=inClusterConfig",
        "--kube-api-qps=100",
        "--kube-api-burst=200",
        "--machine-creation-timeout=20m",
        "--machine-drain-timeout=2h",
        "--machine-health-timeout=10m",
        "--machine-safety-apiserver-statuscheck-timeout=30s",
        "--machine-safety-apiserver-statuscheck-period=1m",
        "--machine-safety-orphan-vms-period=30m",
        "--namespace=" + namespace,
        "--port=" + PORT,
        "--target-kubeconfig=" + target,
        "--v=3");
  }

  private static Probe liveness() {
    return new ProbeBuilder()
        .withNewHttpGet()
        .withPath("/healthz")
        .withNewPort(PORT)
        .withScheme("HTTP")
        .endHttpGet()
        .withInitialDelaySeconds(30)
        .withTimeoutSeconds(5)
        .withPeriodSeconds(10)
        .withSuccessThreshold(1)
        .withFailureThreshold(3)
        .build();
  }
}

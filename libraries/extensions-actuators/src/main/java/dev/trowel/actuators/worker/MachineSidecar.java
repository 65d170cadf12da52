package dev.trowel.actuators.worker;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.components.access.GenericKubeconfig;
import dev.trowel.core.internal.shared.manifest.Yaml;
import dev.trowel.core.json.Json;
import dev.trowel.webhook.Ensurer;
import dev.trowel.webhook.EnsurerContext;
import dev.trowel.webhook.edit.Flags;
import dev.trowel.webhook.edit.Items;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;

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
  /** The container, without what depends on the provider or the shoot. */
  private static final String CONTAINER =
      """
      imagePullPolicy: IfNotPresent
      args:
      - --control-kubeconfig=inClusterConfig
      - --kube-api-qps=100
      - --kube-api-burst=200
      - --machine-creation-timeout=20m
      - --machine-drain-timeout=2h
      - --machine-health-timeout=10m
      - --machine-safety-apiserver-statuscheck-timeout=30s
      - --machine-safety-apiserver-statuscheck-period=1m
      - --machine-safety-orphan-vms-period=30m
      - --namespace=
      - --port=10259
      - --target-kubeconfig=
      - --v=3
      ports: [{name: providermetrics, containerPort: 10259, protocol: TCP}]
      livenessProbe:
        httpGet: {path: /healthz, port: 10259, scheme: HTTP}
        initialDelaySeconds: 30
        timeoutSeconds: 5
        periodSeconds: 10
        successThreshold: 1
        failureThreshold: 3
      resources: {requests: {cpu: 10m, memory: 20Mi}}
      securityContext: {allowPrivilegeEscalation: false}
      """;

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
    Container container = Json.convert(Yaml.object("the sidecar", CONTAINER), Container.class);
    container.setName(name);
    container.setImage(image);
    Flags.of(container)
        .set("--namespace", namespace)
        .set("--target-kubeconfig", target(namespace, selfHosted));
    if (!selfHosted) {
      Items.mounts(container)
          .put(
              new VolumeMountBuilder()
                  .withName("kubeconfig")
                  .withMountPath(GenericKubeconfig.DIRECTORY)
                  .withReadOnly(true)
                  .build());
    }
    return container;
  }

  /** A self-hosted shoot is the cluster that the driver runs in, or else it does not exist yet. */
  static String target(String namespace, boolean selfHosted) {
    if (!selfHosted) {
      return GenericKubeconfig.PATH;
    }
    return namespace.equals("kube-system") ? "" : "none";
  }
}

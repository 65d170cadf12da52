package dev.trowel.examples.network;

import static dev.trowel.healthcheck.ConditionTypes.SYSTEM_COMPONENTS_HEALTHY;

import dev.trowel.components.Components;
import dev.trowel.components.image.ImageVector;
import dev.trowel.core.controller.Controller;
import dev.trowel.healthcheck.HealthCheckController;
import dev.trowel.healthcheck.HealthChecks;
import dev.trowel.helm.HelmChart;
import dev.trowel.kinds.Network;
import dev.trowel.kinds.NetworkController;
import dev.trowel.runner.ExtensionRunner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Serves Networks of the type {@code example}, by deploying the chart {@code pod-network}. */
public final class NetworkExtension {
  private static final String TYPE = "example";

  /** What a shoot's owner may write. The chart has the defaults, and its schema the limits. */
  record Config(@Nullable Integer mtu, @Nullable Boolean masquerade) {}

  /** The chart's values. One that is null keeps its default. */
  record Values(String podCIDR, @Nullable Integer mtu, @Nullable Boolean masquerade) {
    static Values of(Network network) {
      Config config = network.providerConfig(Config.class);
      return new Values(network.spec().podCIDR(), config.mtu(), config.masquerade());
    }
  }

  private NetworkExtension() {}

  static Controller controller() {
    HelmChart chart = HelmChart.load("charts/pod-network");
    Components<Network> components =
        Components.<Network>named("pod-network")
            .images(ImageVector.load("charts/images.yaml"))
            .inShoot(chart.withValues((network, shoot) -> Values.of(network)))
            .results((network, context) -> context.set(Network.IP_FAMILIES, List.of("IPv4")));
    return NetworkController.builder(TYPE, components).build();
  }

  static Controller health() {
    return HealthCheckController.builder(Network.class, TYPE)
        .check(
            SYSTEM_COMPONENTS_HEALTHY,
            HealthChecks.inSeed().managedResource("extension-pod-network-shoot"))
        .build();
  }

  /** Takes the runner's flags. */
  public static void main(String[] args) {
    ExtensionRunner.named("network-extension").with(controller(), health()).run(args);
  }
}

package ${package};

import dev.trowel.components.Components;
import dev.trowel.components.image.ImageVector;
import dev.trowel.core.controller.Controller;
import dev.trowel.helm.HelmChart;
import dev.trowel.kinds.Network;
import dev.trowel.kinds.NetworkController;
import dev.trowel.runner.ExtensionRunner;
import java.util.Optional;

/** The extension's process; see --help. */
public final class NetworkExtension {
  private static final String TYPE = "${providerType}";

  /** What the shoot's owner writes. */
  record Config(Optional<Integer> mtu) {}

  /** The chart's values. One that is empty keeps its default. */
  record Values(String podCIDR, Optional<Integer> mtu) {}

  private NetworkExtension() {}

  /** Deletion, migration and hibernation all follow from this declaration. */
  static Controller controller() {
    HelmChart chart = HelmChart.load("charts/network").withReleaseName(TYPE);
    Components<Network> components =
        Components.<Network>named(TYPE)
            .images(ImageVector.load("charts/images.yaml"))
            .inShoot(chart.withValues((network, shoot) -> values(network)));
    return NetworkController.builder(TYPE, components).build();
  }

  private static Values values(Network network) {
    return new Values(network.spec().podCIDR(), network.providerConfig(Config.class).mtu());
  }

  public static void main(String[] args) {
    ExtensionRunner.named("${artifactId}").with(controller()).run(args);
  }
}

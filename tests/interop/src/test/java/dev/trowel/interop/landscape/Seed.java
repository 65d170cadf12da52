package dev.trowel.interop.landscape;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.trowel.core.resource.AnyObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A seed cluster with its stand-ins for nodes, networks and operators, and its gardenlet. */
public final class Seed {
  private final SeedNetwork network;
  private final Path kubeconfig;
  private final Server server;

  Seed(SeedNetwork network) {
    this.network = network;
    Kubernetes.startApiServer(network.name(), "--service-cluster-ip-range=" + network.services());
    kubeconfig = Workspace.kubeconfig(network.name());
    server = new Server(kubeconfig);
    server.apply(
        Workspace.template("seed-cluster.yaml", Map.of("address", network.loadBalancer())));
    // The gardenlet installs them too, but starts slowly without them.
    server.installCrds("extensions.gardener.cloud", "resources.gardener.cloud");
  }

  /** Waits until the gardenlet has reconciled the Seed, and all extensions are healthy on it. */
  public static void awaitReady(Server garden, String name) {
    Waiting.until(
        "the Seed " + name + " is ready",
        Duration.ofMinutes(8),
        () -> {
          AnyObject seed = garden.get(Kind.SEED, "", name);
          JsonNode operation = seed.json().at("/status/lastOperation");
          assertThat(operation.path("state").asText()).as("%s", operation).isEqualTo("Succeeded");
          for (String type : List.of("GardenletReady", "ExtensionsReady")) {
            JsonNode condition = Server.condition(seed, type);
            assertThat(condition.path("status").asText())
                .as("%s %s", type, condition)
                .isEqualTo("True");
          }
        });
  }

  void start(Garden garden, List<Registration> registrations) throws IOException {
    List<String> controllers = new ArrayList<>(Kubernetes.WORKLOADS);
    controllers.add("serviceaccount");
    new Daemon("kube-controller-manager-" + network.name())
        .supervise(Kubernetes.controllerManager(kubeconfig, controllers), Map.of());
    SeedKubelet kubelet =
        new SeedKubelet(
            server,
            network,
            new Commands(server, registrations),
            new Shoots(garden.server, server));
    kubelet.start();
    Services services = new Services(server, network, kubelet);
    services.start();
    new ClusterDns(services).listen(network.nameServer());
    new Operators(server).start();
    startGardenlet(garden);
  }

  private void startGardenlet(Garden garden) {
    Sandbox sandbox = new Sandbox(network, network.pod(0), "garden", MissingNode.getInstance());
    sandbox.write(
        "/config.yaml",
        Workspace.template(
            "gardenlet.yaml",
            Map.of(
                "garden",
                garden.gardenletKubeconfig,
                "seed",
                kubeconfig,
                "address",
                sandbox.address,
                "seedConfig",
                network.seed())));
    Daemon.gardenlet(network.name())
        .supervise(
            sandbox.around(
                List.of(
                    Workspace.program("gardenlet"), "--config=" + sandbox.file("/config.yaml"))),
            Map.of("NAMESPACE", "garden"));
  }
}

package dev.trowel.interop.landscape;

import com.google.common.base.Splitter;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives each running API server of a seed's shoots its {@link ShootNodes}. */
final class Shoots {
  private record Served(Server shoot, ShootNodes nodes) {}

  private final Server cloud;
  private final Server seed;

  /** By the address of the API server. */
  private final Map<String, Served> served = new HashMap<>();

  Shoots(Server cloud, Server seed) {
    this.cloud = cloud;
    this.seed = seed;
  }

  /** Fails while the API server is not ready. */
  void serve(String namespace, String address) throws IOException {
    new Socket(address, 443).close();
    Access access = Access.unverified(address, Commands.SHOOT_TOKEN);
    Server shoot = new Server(access.writeTo(Workspace.ROOT.resolve("pods/" + address + "/admin")));
    try {
      shoot.api().withoutRepeats(Duration.ofSeconds(2)).send("GET", "/readyz", "text/plain", null);
    } catch (KubernetesClientException notYet) {
      shoot.close();
      throw new IOException("the API server is not ready", notYet);
    }
    List<String> parts = Splitter.on("--").splitToList(namespace);
    String host = "api.%s.%s.external.interop.test".formatted(parts.get(2), parts.get(1));
    Access.unverified(host, Commands.SHOOT_TOKEN).writeTo(Workspace.kubeconfig(namespace));
    served.put(address, new Served(shoot, new ShootNodes(cloud, seed, shoot, namespace)));
  }

  void forget(String address) {
    Served gone = served.remove(address);
    if (gone != null) {
      Sockets.inBackground(
          "end of the nodes at " + address,
          () -> {
            gone.nodes.close();
            gone.shoot.close();
          });
    }
  }
}

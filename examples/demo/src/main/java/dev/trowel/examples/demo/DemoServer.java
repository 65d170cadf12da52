package dev.trowel.examples.demo;

import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.MockWebServer;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Optional;
import java.util.logging.LogManager;

/** The demo's API server: a real one where that can be had, and otherwise fabric8's in memory. */
record DemoServer(
    String description, boolean isReal, KubernetesClient client, Path kubeconfig, Runnable stop) {
  static DemoServer start(Path scratch) throws IOException {
    Optional<String> problem = LocalApiServer.whyUnavailable();
    if (problem.isEmpty()) {
      LocalApiServer server = LocalApiServer.start();
      return new DemoServer(
          "a real kube-apiserver " + server.client().getKubernetesVersion().getGitVersion(),
          true,
          server.client(),
          server.kubeconfig(),
          server::close);
    }
    System.out.println("No real API server: " + problem.get() + ".");
    LogManager.getLogManager().reset(); // It would log each request.
    KubernetesMockServer server =
        new KubernetesMockServer(
            new io.fabric8.mockwebserver.Context(),
            new MockWebServer(),
            new HashMap<>(),
            new InMemoryDispatcher(),
            false);
    server.init(InetAddress.getLoopbackAddress(), 0);
    Path kubeconfig =
        Files.writeString(
            scratch.resolve("kubeconfig"),
            """
            apiVersion: v1
            kind: Config
            current-context: demo
            contexts: [{name: demo, context: {cluster: demo}}]
            clusters: [{name: demo, cluster: {server: "http://127.0.0.1:%d"}}]
            """
                .formatted(server.getPort()));
    Config config = Config.fromKubeconfig(kubeconfig.toFile());
    config.setHttp2Disable(true);
    KubernetesClient client = new KubernetesClientBuilder().withConfig(config).build();
    return new DemoServer(
        "fabric8's in-memory API server",
        false,
        client,
        kubeconfig,
        () -> {
          client.close();
          server.destroy();
        });
  }
}

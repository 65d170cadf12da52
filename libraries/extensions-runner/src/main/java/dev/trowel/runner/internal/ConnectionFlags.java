package dev.trowel.runner.internal;

import dev.trowel.core.internal.shared.host.Connection;
import dev.trowel.core.kubeconfig.Kubeconfig;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.HttpClient;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** The flags that say which API server to use. */
public final class ConnectionFlags {
  static {
    // Otherwise the JDK's HTTP client keeps the password of a proxy's URL from that proxy.
    System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
  }

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "Default: $KUBECONFIG, then the pod's service account, then ~/.kube/config.")
  String kubeconfig = "";

  @Option(
      names = "--master",
      paramLabel = "URL",
      description = "Overrides the address of the API server.")
  String master = "";

  @Option(
      names = "--context",
      paramLabel = "NAME",
      description = "The context of the kubeconfig. Default: its current one.")
  String context = "";

  /** Whether any of these flags was given. */
  public boolean isGiven() {
    return !(kubeconfig + master + context).isEmpty();
  }

  /** A new client, which the caller closes. A login that cannot be used is a usage error. */
  public KubernetesClient connect() {
    return connect(http -> {});
  }

  KubernetesClient connect(Consumer<HttpClient.Builder> http) {
    return connect(System.getenv(), Kubeconfig.SERVICE_ACCOUNT, http);
  }

  KubernetesClient connect(
      Map<String, String> environment, Path serviceAccount, Consumer<HttpClient.Builder> http) {
    return Commands.checked(
        () ->
            new Connection(kubeconfig, master, context).connect(environment, serviceAccount, http));
  }
}

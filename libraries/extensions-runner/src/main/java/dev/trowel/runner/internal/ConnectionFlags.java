package dev.trowel.runner.internal;

import com.google.common.base.Splitter;
import dev.trowel.core.error.Failure;
import dev.trowel.core.kubeconfig.Kubeconfig;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpClient;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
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
    return connect(find(environment, serviceAccount), environment, http);
  }

  /** A new client for the kubeconfig file that a variable names, if it is set. */
  public static Optional<KubernetesClient> connectByVariable(String variable) {
    ConnectionFlags none = new ConnectionFlags();
    return Optional.ofNullable(System.getenv(variable))
        .filter(file -> !file.isEmpty())
        .map(file -> none.read(variable + "=" + file, List.of(Path.of(file))))
        .map(origin -> none.connect(origin, System.getenv(), http -> {}));
  }

  private KubernetesClient connect(
      Origin origin, Map<String, String> environment, Consumer<HttpClient.Builder> http) {
    try {
      Kubeconfig found = origin.loader().get().withProxyVariables(environment);
      return (master.isEmpty() ? found : found.withServer(masterUrl()))
          .connect(settings -> {}, http);
    } catch (IllegalArgumentException | KubernetesClientException e) {
      throw new UsageException(origin.name() + ": " + Failure.messageOf(e));
    }
  }

  /** The namespace of the pod that this process runs in; empty outside a cluster. */
  static String podNamespace() {
    Path file = Kubeconfig.SERVICE_ACCOUNT.resolve("namespace");
    try {
      return Files.exists(file) ? Files.readString(file).strip() : "";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Origin find(Map<String, String> environment, Path serviceAccount) {
    if (!kubeconfig.isEmpty()) {
      return read("--kubeconfig " + kubeconfig, List.of(Path.of(kubeconfig)));
    }
    String variable = environment.getOrDefault("KUBECONFIG", "");
    if (!variable.isEmpty()) {
      // As for kubectl, some files of the list may be missing.
      List<Path> present =
          Splitter.on(File.pathSeparator)
              .omitEmptyStrings()
              .splitToStream(variable)
              .map(Path::of)
              .filter(Files::exists)
              .toList();
      return read(
          "KUBECONFIG=" + variable, present.isEmpty() ? List.of(Path.of(variable)) : present);
    }
    Optional<Kubeconfig> ofPod =
        context.isEmpty() ? Kubeconfig.inCluster(environment, serviceAccount) : Optional.empty();
    if (ofPod.isPresent()) {
      return new Origin("in the pod", ofPod::get);
    }
    Path home =
        Path.of(
            environment.getOrDefault("HOME", System.getProperty("user.home")), ".kube", "config");
    if (Files.exists(home)) {
      return read(home.toString(), List.of(home));
    }
    if (master.isEmpty()) {
      throw new UsageException("no cluster is configured; pass --kubeconfig or set KUBECONFIG");
    }
    return new Origin("--master", () -> Kubeconfig.anonymous(masterUrl()));
  }

  private Origin read(String name, List<Path> files) {
    return new Origin(name, () -> Kubeconfig.fromFiles(files, context));
  }

  private String masterUrl() {
    return master.contains("://") ? master : "https://" + master;
  }

  /** Where a kubeconfig comes from, under the name that errors give it. */
  private record Origin(String name, Supplier<Kubeconfig> loader) {}
}

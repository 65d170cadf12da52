package dev.trowel.core.internal.shared.host;

import com.google.common.base.Splitter;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.kubeconfig.Kubeconfig;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpClient;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Which API server a process uses, by the flags of the same names. Each is empty if it is not
 * given. A login that cannot be used is an {@link IllegalArgumentException} that names its origin.
 */
public record Connection(String kubeconfig, String master, String context) {
  /** A new client, which the caller closes. */
  public KubernetesClient connect(Consumer<HttpClient.Builder> http) {
    return connect(System.getenv(), Kubeconfig.SERVICE_ACCOUNT, http);
  }

  /** The same in another environment. */
  public KubernetesClient connect(
      Map<String, String> environment, Path serviceAccount, Consumer<HttpClient.Builder> http) {
    Libraries.check();
    return connect(find(environment, serviceAccount), environment, http);
  }

  /** A new client for the kubeconfig file that a variable names, if it is set. */
  static Optional<KubernetesClient> connectByVariable(String variable) {
    Connection none = new Connection("", "", "");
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
      throw new IllegalArgumentException(origin.name() + ": " + Failure.messageOf(e));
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
      throw new IllegalArgumentException(
          "no cluster is configured; pass --kubeconfig or set KUBECONFIG");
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

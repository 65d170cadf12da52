package dev.trowel.runner.internal;

import com.google.common.base.Splitter;
import dev.trowel.core.internal.client.Kubeconfigs;
import dev.trowel.core.internal.failure.Failure;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The flags that say which API server to use. */
public final class ConnectionFlags {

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

  /** The client settings for this process. */
  public Config config() {
    return config(System.getenv(), Kubeconfigs.SERVICE_ACCOUNT);
  }

  Config config(Map<String, String> environment, Path serviceAccount) {
    Config config = find(environment, serviceAccount);
    if (!master.isEmpty()) {
      config.setMasterUrl(master.contains("://") ? master : "https://" + master);
    }
    return config;
  }

  /** The namespace of the pod that this process runs in; empty outside a cluster. */
  static String podNamespace() {
    Path file = Kubeconfigs.SERVICE_ACCOUNT.resolve("namespace");
    try {
      return Files.exists(file) ? Files.readString(file).strip() : "";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Config find(Map<String, String> environment, Path serviceAccount) {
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
    Optional<Config> ofPod =
        context.isEmpty() ? Kubeconfigs.inCluster(environment, serviceAccount) : Optional.empty();
    if (ofPod.isPresent()) {
      return ofPod.get();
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
    return Config.empty();
  }

  private Config read(String source, List<Path> files) {
    try {
      return Kubeconfigs.fromFiles(files, context);
    } catch (IllegalArgumentException | KubernetesClientException e) {
      throw new UsageException(source + ": " + Failure.messageOf(e));
    }
  }
}

package dev.trowel.core.internal.shared.host;

import static io.fabric8.kubernetes.client.utils.Utils.getSystemPropertyOrEnvVar;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** The pod that this process runs in, as fabric8 finds it. */
public final class Pod {
  private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d+){3}|\\[::1]");

  private Pod() {}

  /**
   * Whether this process is a replica in a pod. A test that uses an API server of its own on
   * loopback is none, even if the build runs in a pod.
   */
  public static boolean isReplicaFor(KubernetesClient client) {
    String ownServer = getSystemPropertyOrEnvVar(Config.KUBERNETES_SERVICE_HOST_PROPERTY, "");
    String server = client.getMasterUrl().getHost();
    return !ownServer.isEmpty()
        && (server.equals(ownServer) || !LOOPBACK.matcher(server).matches());
  }

  /** The pod's namespace; empty outside a pod, and in one that mounts no service account. */
  public static Optional<String> namespace() {
    Path file =
        Path.of(
            getSystemPropertyOrEnvVar(
                Config.KUBERNETES_NAMESPACE_FILE, Config.KUBERNETES_NAMESPACE_PATH));
    try {
      return Files.exists(file) ? Optional.of(Files.readString(file).strip()) : Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

package dev.trowel.core.internal.client;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.nio.file.Path;
import java.util.List;

/** Reads the kubeconfigs that the test kit writes. A user's go through {@code Kubeconfig}. */
public final class Kubeconfigs {
  private Kubeconfigs() {}

  /** Settings for a context of the files, or else the current one. */
  public static Config fromFiles(List<Path> files, String context) {
    Config config = Config.empty();
    KubeConfigUtils.merge(
        config,
        context,
        files.stream()
            .map(file -> KubeConfigUtils.parseConfig(file.toFile()))
            .toArray(io.fabric8.kubernetes.api.model.Config[]::new));
    return config;
  }
}

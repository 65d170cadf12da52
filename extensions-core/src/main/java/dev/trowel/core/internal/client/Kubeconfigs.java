package dev.trowel.core.internal.client;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.net.HostAndPort;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Turns kubeconfigs into client settings that inherit nothing from this process. Errors are {@link
 * IllegalArgumentException}s that never quote the file, since it holds credentials.
 */
public final class Kubeconfigs {
  /** Where a pod finds its credentials. */
  public static final Path SERVICE_ACCOUNT =
      Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

  private Kubeconfigs() {}

  /** Settings for the cluster that this process runs in; empty outside a pod. */
  public static Optional<Config> inCluster(Map<String, String> environment, Path serviceAccount) {
    String host = environment.get("KUBERNETES_SERVICE_HOST");
    if (host == null || !Files.exists(serviceAccount.resolve("token"))) {
      return Optional.empty();
    }
    Config config = Config.empty();
    config.setMasterUrl(
        "https://"
            + HostAndPort.fromParts(
                host,
                Integer.parseInt(environment.getOrDefault("KUBERNETES_SERVICE_PORT", "443"))));
    config.setCaCertFile(serviceAccount.resolve("ca.crt").toString());
    useTokenFile(config, serviceAccount.resolve("token"));
    return Optional.of(config);
  }

  /**
   * Settings from the user's own files, for a context or else the current one. Where files
   * disagree, the first one wins.
   */
  public static Config fromFiles(List<Path> files, String context) {
    return toConfig(
        files.stream()
            .map(
                file -> {
                  checkArgument(
                      Files.isRegularFile(file) && Files.isReadable(file),
                      "it is not a readable file");
                  return parsed(() -> KubeConfigUtils.parseConfig(file.toAbsolutePath().toFile()));
                })
            .toList(),
        context,
        files.get(0).toAbsolutePath());
  }

  /**
   * Settings from a kubeconfig that someone else wrote. It may not run a program or act as another
   * user.
   *
   * @param mayNameFiles whether it may take a token, key or certificate from a file of ours
   */
  public static Config fromUntrusted(String text, boolean mayNameFiles) {
    io.fabric8.kubernetes.api.model.Config kubeconfig =
        parsed(() -> KubeConfigUtils.parseConfigFromString(text));
    for (NamedAuthInfo entry : kubeconfig.getUsers()) {
      AuthInfo user = requireNonNullElse(entry.getUser(), new AuthInfo());
      checkArgument(
          user.getExec() == null, "user \"%s\" has exec, which is not allowed", entry.getName());
      checkArgument(
          user.getAuthProvider() == null,
          "user \"%s\" has an auth-provider, which is not allowed",
          entry.getName());
      boolean impersonates =
          !Strings.isNullOrEmpty(user.getAs())
              || !Strings.isNullOrEmpty(user.getAsUid())
              || !user.getAsGroups().isEmpty()
              || !user.getAsUserExtra().isEmpty();
      checkArgument(
          !impersonates, "user \"%s\" impersonates another, which is not allowed", entry.getName());
      checkArgument(
          mayNameFiles
              || Stream.of(user.getTokenFile(), user.getClientKey(), user.getClientCertificate())
                  .allMatch(Strings::isNullOrEmpty),
          "user \"%s\" names a file, which is not allowed",
          entry.getName());
    }
    for (NamedCluster entry : kubeconfig.getClusters()) {
      checkArgument(
          mayNameFiles
              || entry.getCluster() == null
              || Strings.isNullOrEmpty(entry.getCluster().getCertificateAuthority()),
          "cluster \"%s\" names a file, which is not allowed",
          entry.getName());
    }
    return toConfig(List.of(kubeconfig), "", Path.of("kubeconfig").toAbsolutePath());
  }

  /**
   * Makes the client read its token from a file for each request, so that it follows a rotation.
   */
  private static void useTokenFile(Config config, Path file) {
    checkArgument(Files.isReadable(file), "the token file %s is not readable", file);
    config.setOauthTokenProvider(
        () -> {
          try {
            return Files.readString(file).strip();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private static io.fabric8.kubernetes.api.model.Config parsed(
      Supplier<io.fabric8.kubernetes.api.model.Config> parser) {
    try {
      return requireNonNull(parser.get());
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "it is not a kubeconfig in YAML or JSON"); // The parser's message quotes the input.
    }
  }

  private static Config toConfig(
      List<io.fabric8.kubernetes.api.model.Config> kubeconfigs, String wanted, Path location) {
    String current =
        Stream.concat(
                Stream.of(wanted),
                kubeconfigs.stream()
                    .map(kubeconfig -> Strings.nullToEmpty(kubeconfig.getCurrentContext())))
            .filter(name -> !name.isEmpty())
            .findFirst()
            .orElse("");
    var context =
        kubeconfigs.stream()
            .flatMap(kubeconfig -> kubeconfig.getContexts().stream())
            .filter(entry -> current.equals(entry.getName()))
            .findFirst()
            .map(NamedContext::getContext)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        current.isEmpty()
                            ? "its current-context is not set"
                            : "it has no context \"" + current + "\""));
    // Left to fabric8, a missing server would mean this pod's own, and a missing scheme might mean
    // http.
    checkArgument(
        kubeconfigs.stream()
            .flatMap(kubeconfig -> kubeconfig.getClusters().stream())
            .filter(entry -> Objects.equals(entry.getName(), context.getCluster()))
            .findFirst()
            .map(NamedCluster::getCluster)
            .map(cluster -> cluster.getServer())
            .filter(server -> server.matches("https?://.+"))
            .isPresent(),
        "its current context has no cluster with an http or https server");
    Config config = Config.empty();
    KubeConfigUtils.merge(
        config, current, kubeconfigs.toArray(io.fabric8.kubernetes.api.model.Config[]::new));
    // fabric8 does not read this field.
    kubeconfigs.stream()
        .flatMap(kubeconfig -> kubeconfig.getUsers().stream())
        .filter(entry -> Objects.equals(entry.getName(), context.getUser()))
        .findFirst()
        .map(NamedAuthInfo::getUser)
        .map(AuthInfo::getTokenFile)
        .filter(file -> !file.isEmpty())
        .ifPresent(file -> useTokenFile(config, location.resolveSibling(file)));
    return config;
  }
}

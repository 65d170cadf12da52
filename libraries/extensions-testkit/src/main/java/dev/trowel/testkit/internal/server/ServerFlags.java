package dev.trowel.testkit.internal.server;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The flags with which {@code etcd} and {@code kube-apiserver} run on loopback. */
public final class ServerFlags {
  private static final String TOKEN_FILE = "--token-auth-file=";

  private ServerFlags() {}

  public static List<String> etcd(Path data, String clientUrl, String peerUrl) {
    return List.of(
        "--data-dir=" + data,
        "--unsafe-no-fsync",
        "--listen-client-urls=" + clientUrl,
        "--advertise-client-urls=" + clientUrl,
        "--listen-peer-urls=" + peerUrl,
        "--initial-advertise-peer-urls=" + peerUrl,
        "--initial-cluster=default=" + peerUrl);
  }

  /** The token files that a test's flags name. The server takes only one. */
  public static List<Path> tokenFilesIn(List<String> flags) {
    return flags.stream()
        .filter(flag -> flag.startsWith(TOKEN_FILE))
        .map(flag -> Path.of(flag.substring(TOKEN_FILE.length())))
        .toList();
  }

  /** The usual flags and then a test's own, whose token files give way to {@code tokens}. */
  public static List<String> apiServer(
      String etcdUrl, int port, Path directory, Path tokens, Path signingKey, List<String> own) {
    Stream<String> usual =
        Stream.of(
            "--etcd-servers=" + etcdUrl,
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--secure-port=" + port,
            "--cert-dir=" + directory,
            "--allow-privileged=true", // As in a shoot, whose CSI drivers need it.
            "--authorization-mode=RBAC",
            TOKEN_FILE + tokens,
            "--service-account-issuer=https://localhost",
            "--api-audiences=https://localhost,gardener", // The second is that of access Secrets.
            "--service-account-key-file=" + signingKey,
            "--service-account-signing-key-file=" + signingKey,
            "--service-cluster-ip-range=10.0.0.0/24",
            "--endpoint-reconciler-type=none",
            // It costs start time and CPU, and has no load to share.
            "--enable-priority-and-fairness=false",
            "--disable-admission-plugins=ServiceAccount",
            // With this on, a watch without a resourceVersion fails on conda-forge's older etcd.
            "--feature-gates=WatchList=false");
    return Stream.concat(usual, own.stream().filter(flag -> !flag.startsWith(TOKEN_FILE))).toList();
  }
}

package dev.trowel.interop.landscape;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a process has of a pod: an address, the pod's view of DNS, and the files of its volumes.
 * Those below {@code /var/run/secrets} appear in their usual place. The others lie in the pod's
 * directory, and the arguments and variables that name them are changed.
 */
final class Sandbox {
  private static final String SECRETS = "/var/run/secrets";

  /** Runs in a mount namespace of its own. The pod's directory is {@code $0}. */
  private static final String MOUNTS =
      """
      for path in /etc/resolv.conf /etc/hosts /var/run/secrets; do mount -n --bind "$0$path" "$path"; done
      exec "$@"
      """;

  final String address;
  private final Path directory;
  private final Set<String> movedPaths = new HashSet<>();

  Sandbox(SeedNetwork network, String address, String namespace, JsonNode hostAliases) {
    this.address = address;
    directory = Workspace.ROOT.resolve("pods").resolve(address);
    write(
        "/etc/resolv.conf",
        """
        nameserver %s
        search %s.svc.cluster.local svc.cluster.local cluster.local
        options ndots:5
        """
            .formatted(network.nameServer(), namespace));
    StringBuilder hosts = new StringBuilder("127.0.0.1 localhost\n");
    for (JsonNode alias : hostAliases) {
      for (JsonNode name : alias.path("hostnames")) {
        hosts.append(alias.path("ip").asText()).append(' ').append(name.asText()).append('\n');
      }
    }
    write("/etc/hosts", hosts.toString());
    write(SECRETS + "/kubernetes.io/serviceaccount/namespace", namespace);
  }

  void mount(Volumes volumes) {
    volumes.files().forEach((path, content) -> Workspace.write(file(path), content));
    volumes.mountPaths().stream()
        .filter(path -> !path.startsWith(SECRETS))
        .forEach(movedPaths::add);
  }

  void mountServiceAccount(String token, String authority) {
    write(SECRETS + "/kubernetes.io/serviceaccount/token", token);
    write(SECRETS + "/kubernetes.io/serviceaccount/ca.crt", authority);
  }

  /** Where a file of the pod really is. */
  Path file(String path) {
    return Path.of(directory + path);
  }

  void write(String path, String text) {
    Workspace.write(file(path), text);
  }

  /** A path, or a flag with one, as the process has to be given it. */
  String translate(String argument) {
    int start = argument.startsWith("-") ? argument.indexOf('=') + 1 : 0;
    String value = argument.substring(start);
    return movedPaths.stream().anyMatch(path -> (value + "/").startsWith(path + "/"))
        ? argument.substring(0, start) + file(value)
        : argument;
  }

  List<String> around(List<String> command) {
    return Stream.concat(
            Stream.of("unshare", "--mount", "sh", "-ec", MOUNTS, directory.toString()),
            command.stream())
        .toList();
  }
}

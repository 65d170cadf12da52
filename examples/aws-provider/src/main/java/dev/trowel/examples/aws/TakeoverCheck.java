package dev.trowel.examples.aws;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.Cluster;
import java.io.PrintStream;
import java.util.List;

/** Lists the shoots of a seed that this provider would not admit, each with the fields. */
final class TakeoverCheck {
  private TakeoverCheck() {}

  /** Only reads. Returns the exit code, which is 1 if there is such a shoot. */
  static int run(ApiClient seed, PrintStream out) {
    List<String> lines = seed.list(Cluster.ALL).flatMap(it -> linesOf(it).stream()).toList();
    lines.forEach(out::println);
    if (lines.isEmpty()) {
      out.println("No shoot of this seed uses a field that this provider lacks.");
    }
    return lines.isEmpty() ? 0 : 1;
  }

  private static List<String> linesOf(Cluster cluster) {
    try {
      return cluster.shoot().stream()
          .flatMap(shoot -> ShootValidation.findings(shoot, null).stream())
          .map(finding -> cluster.name() + ": " + finding)
          .toList();
    } catch (ExtensionException unreadable) {
      return List.of(cluster.name() + ": " + unreadable.getMessage());
    }
  }
}

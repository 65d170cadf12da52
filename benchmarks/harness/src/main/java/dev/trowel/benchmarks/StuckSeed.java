package dev.trowel.benchmarks;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.infrastructure.Infrastructure;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times {@code trowel extension status}, from the start of its JVM to its exit. */
@Command(name = "status", description = "Times trowel extension status on a full seed.")
final class StuckSeed implements Callable<Integer> {
  private static final int FEW = 10;

  @Option(names = "--shoots", description = "Default: ${DEFAULT-VALUE}.")
  int shoots = 250;

  @Option(names = "--profile-kilobytes", description = "Default: ${DEFAULT-VALUE}.")
  int profileKilobytes = 300;

  @Option(names = "--command", description = "The trowel command. Default: the checkout's.")
  String command = "trowel";

  @Override
  public Integer call() throws IOException {
    Subject.build(command);
    try (FullSeed seed = new FullSeed(shoots, profileKilobytes)) {
      seed.recreate();
      measure("--help, for the JVM's start", "Usage", "--help");
      String kubeconfig = "--kubeconfig=" + seed.kubeconfig();
      measure("All " + shoots + " shoots stuck", "not picked up", kubeconfig);
      ApiClient api = ApiClient.of(seed.client());
      Parallel.forEach(seed.keys().stream().skip(FEW).toList(), key -> finish(api, key));
      measure(FEW + " of " + shoots + " shoots stuck", "not picked up", kubeconfig);
    }
    return 0;
  }

  private void measure(String scenario, String saying, String flag) throws IOException {
    long start = System.nanoTime();
    double cpu = Subject.run(0, saying, command, "extension", "status", flag);
    System.out.printf(
        Locale.ROOT,
        "%s: %.1f s, with %.1f s of CPU%n",
        scenario,
        (System.nanoTime() - start) / 1e9,
        cpu);
  }

  private static void finish(ApiClient api, ObjectKey key) {
    String path = ResourceKind.of(Infrastructure.class).path(key);
    String merge = "application/merge-patch+json";
    api.send("PATCH", path, merge, "{\"metadata\": {\"annotations\": null}}");
    api.send(
        "PATCH",
        path + "/status",
        merge,
        """
        {"status": {"lastOperation": {"type": "Create", "state": "Succeeded", "progress": 100,
          "description": "Done", "lastUpdateTime": "2027-01-01T00:00:00Z"}}}\
        """);
  }
}

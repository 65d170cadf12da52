package dev.trowel.benchmarks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.maintenance.MaintenanceController;
import dev.trowel.maintenance.MaintenanceScope;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.LocalApiServer;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The maintenance controller on many Shoots, of which none is due. */
@Command(
    name = "garden",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "The maintenance controller on many Shoots, in a 512 MiB heap.")
final class LargeGarden implements Callable<Integer> {
  private static final Duration IDLE = Duration.ofSeconds(70);

  @Option(names = "--shoots", description = "How many, of about 7 KB each.")
  int shoots = 20_000;

  @Override
  public Integer call() throws Exception {
    Subject.build("trowel");
    try (LocalApiServer server = LocalApiServer.start();
        Gardenlet project = Gardenlet.forShoot(server.client(), "project")) {
      MaintenanceController.builder(MaintenanceScope.namespaces(project.namespace()))
          .build()
          .kinds()
          .forEach(project::install);
      ApiClient api = ApiClient.of(server.client());
      api.create(ResourceKind.of(CloudProfile.class), "", Fixtures.profile("profile", 300));
      Parallel.forEach(
          IntStream.range(0, shoots).boxed().toList(),
          i -> api.create(ResourceKind.of(Shoot.class), project.namespace(), notDue("s" + i)));
      long start = System.nanoTime();
      try (Subject subject =
          new Subject(
              Map.of("JAVA_OPTS", "-Xmx512m -Xlog:gc"),
              "trowel",
              "maintenance",
              "run",
              "--all-shoots",
              "--kubeconfig=" + server.kubeconfig(),
              "--leader-election=false",
              "--health-bind-address=0",
              "--metrics-bind-address=0")) {
        subject.waitUntil(
            "it runs", () -> subject.output().contains("The controllers are running"));
        System.out.printf(
            "%d Shoots are listed after %.1f s%n", shoots, (System.nanoTime() - start) / 1e9);
        long watches = RequestCounts.of(api, "WATCH"::equals);
        long all = RequestCounts.of(api, verb -> true);
        Thread.sleep(IDLE.toMillis());
        long renewed = RequestCounts.of(api, "WATCH"::equals) - watches;
        System.out.printf(
            "In the next %d s: %d watches renewed, %d other requests%n",
            IDLE.toSeconds(), renewed, RequestCounts.of(api, verb -> true) - all - renewed);
        System.out.printf(
            "Heap after the last collection: %s MiB. Peak memory: %.0f MiB%n",
            Pattern.compile("M->(\\d+)M")
                .matcher(subject.output())
                .results()
                .reduce((earlier, later) -> later)
                .orElseThrow()
                .group(1),
            subject.peakMiB());
      }
    }
    return 0;
  }

  /** A create drops the status, so the bulk goes into the spec. */
  private static ObjectNode notDue(String name) {
    ObjectNode shoot = Fixtures.shoot(name, "profile", 22);
    shoot.withObject("/spec/provider").set("infrastructureConfig", shoot.remove("status"));
    int hour = LocalTime.now(ZoneOffset.UTC).getHour();
    shoot
        .withObject("/spec/maintenance/timeWindow")
        .put("begin", "%02d0000+0000".formatted((hour + 6) % 24))
        .put("end", "%02d0000+0000".formatted((hour + 7) % 24));
    return shoot;
  }
}

package dev.trowel.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** The command's CPU time for large files. */
@Command(
    name = "inputs",
    mixinStandardHelpOptions = true,
    description = "A plan over many expiring versions, and the refusal of a scalar of 50 MB.")
final class LargeInputs implements Callable<Integer> {
  private static final String SHOOT =
      """
      ---
      apiVersion: core.gardener.cloud/v1beta1
      kind: Shoot
      metadata: {name: %s, namespace: garden-load}
      spec:
        cloudProfile: {name: acme}
        kubernetes: {version: 1.34.1}
        maintenance: {timeWindow: {begin: 220000+0000, end: 230000+0000}, autoUpdate: {machineImageVersion: %s}}
        provider: {workers: [{name: main, machine: {type: medium, image: {name: %s, version: 1.0.0}}}]}
      """;

  @Override
  public Integer call() throws IOException {
    Subject.build("trowel");
    Path file = Files.createTempFile("trowel-input", ".yaml");
    String[] plan = {
      "maintenance",
      "plan",
      "--at=2027-01-01",
      "--until=2040-01-01",
      "--explain",
      "-f",
      file.toString()
    };
    Files.writeString(file, garden(300));
    double few = Subject.run(0, "FORCED", "trowel", plan);
    Files.writeString(file, garden(3000));
    double many = Subject.run(0, "FORCED", "trowel", plan);
    System.out.printf(
        Locale.ROOT,
        "CPU for a plan: %.2f s with 300 versions, %.2f s with 3,000; ratio %.1f%n",
        few,
        many,
        many / few);

    String text = "x".repeat(50_000_000);
    Files.writeString(file, "{\"kind\": \"" + text + "\"}");
    double json = Subject.run(2, "exceeds the limit", "trowel", plan);
    Map<String, String> scalars =
        new TreeMap<>(
            Map.of(
                "plain",
                text,
                "quoted",
                '"' + text + '"',
                "block",
                "|\n" + ("  " + "x".repeat(77) + "\n").repeat(625_000)));
    for (Map.Entry<String, String> scalar : scalars.entrySet()) {
      Files.writeString(file, "kind: " + scalar.getValue());
      double yaml = Subject.run(2, "exceeds the limit", "trowel", plan);
      System.out.printf(
          Locale.ROOT,
          "CPU to refuse a %s scalar: %.2f s, and %.2f s in JSON; ratio %.1f%n",
          scalar.getKey(),
          yaml,
          json,
          yaml / json);
    }
    Files.delete(file);
    return 0;
  }

  /** For each update strategy, an image whose versions expire one a day, and two Shoots on it. */
  private static String garden(int versions) {
    StringBuilder shoots = new StringBuilder();
    StringBuilder profile =
        new StringBuilder(
            """
            apiVersion: core.gardener.cloud/v1beta1
            kind: CloudProfile
            metadata: {name: acme}
            spec:
              kubernetes: {versions: [{version: 1.34.1}]}
              machineTypes: [{name: medium, architecture: amd64}]
              machineImages:
            """);
    for (String strategy : List.of("patch", "minor", "major")) {
      profile.append(
          "  - name: %1$s\n    updateStrategy: %1$s\n    versions:\n".formatted(strategy));
      for (int i = 0; i < versions; i++) {
        profile.append(
            "    - {version: 1.%s.0, expirationDate: \"%s\"}\n"
                .formatted(i, Instant.parse("2027-02-01T00:00:00Z").plus(Duration.ofDays(i))));
      }
      profile.append("    - {version: 1.%s.0}\n".formatted(versions));
      List.of(true, false)
          .forEach(
              automatic ->
                  shoots.append(SHOOT.formatted(strategy + "-" + automatic, automatic, strategy)));
    }
    return profile.append(shoots).toString();
  }
}

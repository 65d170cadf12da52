package dev.trowel.webhook.edit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Asks {@code systemd-analyze} how it reads units, which are saved in a directory. */
record Systemd(Path directory) {
  private static final String PROGRAM = "systemd-analyze";
  private static final Pattern REPORTED =
      Pattern.compile("(Restart|Environment|Command Line): .*|-> Exec\\w+:");

  static void assumeInstalled() {
    boolean installed =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getenv("PATH"))
            .anyMatch(entry -> Files.isExecutable(Path.of(entry, PROGRAM)));
    assumeTrue(installed || "true".equals(System.getenv("CI")), PROGRAM + " is not installed");
  }

  /** For each service, the lines that report its commands, environment and restart policy. */
  List<List<String>> read(List<String> units) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(PROGRAM, "verify", "--man=no")
            .redirectError(directory.resolve("systemd.log").toFile());
    builder.environment().put("SYSTEMD_LOG_LEVEL", "debug");
    for (int i = 0; i < units.size(); i++) {
      Path file = Files.writeString(directory.resolve("unit" + i + ".service"), units.get(i));
      builder.command().add(file.toString());
    }
    Process process = builder.start();
    List<String> report =
        new String(process.getInputStream().readAllBytes(), UTF_8)
            .lines()
            .map(String::strip)
            .toList();
    process.waitFor();

    List<List<String>> readings = new ArrayList<>();
    for (int i = 0; i < units.size(); i++) {
      int start = report.indexOf("-> Unit unit" + i + ".service:");
      assertThat(start).as("systemd loads%n%s", units.get(i)).isNotNegative();
      readings.add(
          report.subList(start + 1, report.size()).stream()
              .takeWhile(line -> !line.startsWith("-> Unit "))
              .filter(REPORTED.asMatchPredicate())
              .toList());
    }
    return readings;
  }
}

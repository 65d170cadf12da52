package dev.trowel.examples.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.testkit.WithSeed;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
  @TempDir Path directory;

  @Test
  @Tag("slow")
  @WithSeed
  void itPlaysTheWholeLifeOnARealServer() throws Exception {
    String output = play(environment -> {});

    assertThat(output)
        .containsSubsequence(
            "on a real kube-apiserver",
            "ControlPlane   Create Succeeded",
            "Deployment cloud-controller-manager",
            "Worker         Create Succeeded",
            "stoneos-15.9.img",
            "Worker         Migrate Succeeded",
            "ControlPlane   Restore Succeeded",
            "Worker         Delete Succeeded");
    assertThat(machinesAfter("Roll the pool", output))
        .hasSize(2)
        .allMatch(line -> line.endsWith("15.10.img"));
    assertThat(machinesAfter("Hibernate", output)).isEmpty();
    assertThat(machinesAfter("Restore it", output))
        .hasSize(2)
        .isEqualTo(machinesAfter("Wake it up", output));
  }

  @Test
  @Tag("slow")
  void itPlaysTheSameInMemoryWhereNoServerCanBeHad() throws Exception {
    assertThat(
            play(
                environment -> {
                  environment.clear();
                  environment.putAll(
                      Map.of("HOME", directory.toString(), "TROWEL_DOWNLOAD", "false"));
                }))
        .contains("No real API server", "in-memory", "only the network");
  }

  private static List<String> machinesAfter(String step, String output) {
    return output
        .substring(output.indexOf(step))
        .lines()
        .takeWhile(line -> !line.isEmpty())
        .filter(line -> line.contains(".machine"))
        .toList();
  }

  private String play(Consumer<Map<String, String>> setUp) throws Exception {
    Path log = directory.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "@" + System.getProperty("trowel.root") + "/scripts/jvm.options",
                "-cp",
                System.getProperty("java.class.path"),
                Demo.class.getName())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    setUp.accept(builder.environment());
    Process demo = builder.start();
    try {
      assertThat(demo.waitFor()).as("%s", Files.readString(log)).isZero();
    } finally {
      demo.destroyForcibly();
    }
    assertThat(Files.readString(log))
        .containsSubsequence(
            "Create Error: [ERR_CONFIGURATION_PROBLEM]",
            "Create Succeeded",
            "Reconcile Succeeded",
            "Migrate Succeeded",
            "zone-c.subnet",
            "Restore Succeeded",
            "Delete Succeeded",
            "cloud: empty");
    return Files.readString(log);
  }
}

package dev.trowel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SeedRunTest {
  @Test
  void theGardenIsNeverTakenForTheSeedCluster() {
    Invocation run = Invocation.of("seed", "run", "--seed-name", "north");

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("say how to reach the seed cluster");
  }

  @Test
  void aWrongConfigStopsTheStart(@TempDir Path directory) throws IOException {
    Path config = Files.writeString(directory.resolve("config.yaml"), "bootstrap: {timeout: soon}");

    Invocation run =
        Invocation.of(
            "seed", "run", "--seed-name", "north", "--seed-in-cluster", "--config", config);

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(config.toString(), "bootstrap.timeout", "soon");
  }
}

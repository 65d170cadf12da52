package dev.trowel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LostOutputTest {
  @ParameterizedTest
  @ValueSource(strings = {"completion", "--help"})
  void outputThatCannotBeWrittenIsAFailure(String argument)
      throws IOException, InterruptedException {
    File fullDisk = new File("/dev/full");
    assumeTrue(fullDisk.exists(), "this system has no device that is always full");

    Process trowel =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Trowel.class.getName(),
                argument)
            .redirectOutput(fullDisk)
            .start();

    assertThat(new String(trowel.getErrorStream().readAllBytes(), UTF_8))
        .endsWith("trowel: cannot write to standard output\n");
    assertThat(trowel.waitFor()).isEqualTo(1);
  }
}

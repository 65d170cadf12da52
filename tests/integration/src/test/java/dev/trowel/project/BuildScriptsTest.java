package dev.trowel.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The settings with which the build runs. */
class BuildScriptsTest {
  private static final Path ROOT = Path.of(System.getProperty("trowel.root"));

  /** Without the optimising compiler a JVM reserves 48 MB, which Error Prone fills. */
  @Test
  void mavenHasTheUsualRoomForCompiledCode() throws Exception {
    Process java =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "@" + ROOT.resolve(".mvn/jvm.config"),
                "-XX:+PrintFlagsFinal",
                "-version")
            .redirectErrorStream(true)
            .start();

    assertThat(new String(java.getInputStream().readAllBytes(), UTF_8))
        .containsPattern("ReservedCodeCacheSize += " + (240 << 20));
  }
}

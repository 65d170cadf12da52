package dev.trowel.testkit.internal.server;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TetheredProcessTest {
  /** The JVM that gets killed. */
  static final class Parent {
    public static void main(String[] args) throws Exception {
      try (TetheredProcess child = new TetheredProcess(Path.of(args[0]), List.of("sleep", "600"))) {
        new CountDownLatch(1).await();
      }
    }
  }

  @Test
  void theProgramAndItsFilesGoWithAKilledJvm(@TempDir Path directory) throws IOException {
    Path scratch = Files.createDirectory(directory.resolve("a scratch"));
    Process jvm =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "-cp",
                System.getProperty("java.class.path"),
                Parent.class.getName(),
                scratch.toString())
            .start();
    ProcessHandle program;
    try {
      program =
          await()
              .atMost(Duration.ofSeconds(60))
              .until(
                  () -> jvm.descendants().filter(TetheredProcessTest::isSleep).findFirst(),
                  Optional::isPresent)
              .orElseThrow();
    } finally {
      jvm.toHandle().destroyForcibly();
    }

    await().until(() -> !isSleep(program) && !Files.exists(scratch));
  }

  @Test
  void aProgramThatEndsByItselfLeavesItsLastWords(@TempDir Path directory) throws IOException {
    try (TetheredProcess child =
        new TetheredProcess(
            Files.createDirectory(directory.resolve("scratch")), List.of("echo", "no such flag"))) {
      await().until(() -> !child.isAlive() && child.lastOutput().contains("no such flag"));
    }
  }

  private static boolean isSleep(ProcessHandle process) {
    return process.info().arguments().map(List::of).equals(Optional.of(List.of("600")));
  }
}

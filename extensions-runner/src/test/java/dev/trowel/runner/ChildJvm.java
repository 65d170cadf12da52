package dev.trowel.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A provider in a process of its own. */
final class ChildJvm implements AutoCloseable {
  private final Path output;
  private final Process process;

  ChildJvm(Path directory, String mainClass, List<String> args) throws IOException {
    output = Files.createTempFile(directory, "output", ".log");
    List<String> command =
        new ArrayList<>(
            List.of(
                ProcessHandle.current().info().command().orElseThrow(),
                "@" + System.getProperty("trowel.root") + "/scripts/jvm.options",
                "-cp",
                directory + File.pathSeparator + System.getProperty("java.class.path"),
                mainClass));
    command.addAll(args);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    // So that it can find no cluster but the one that the test names.
    builder.environment().clear();
    builder.environment().put("HOME", directory.toString());
    process = builder.start();
  }

  List<String> lines() throws IOException {
    return Files.readAllLines(output);
  }

  void terminate() {
    process.destroy();
  }

  int awaitExit() throws Exception {
    assertThat(process.waitFor(60, TimeUnit.SECONDS))
        .as("the process ends; its output is %s", lines())
        .isTrue();
    return process.exitValue();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}

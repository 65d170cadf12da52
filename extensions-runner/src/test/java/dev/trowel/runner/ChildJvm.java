package dev.trowel.runner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.testkit.LocalApiServer;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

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

  /** On the shared server, with no Lease and no ports unless the flags say otherwise. */
  static ChildJvm sampleProvider(Path directory, String... flags) throws IOException {
    return new ChildJvm(
        directory,
        SampleProvider.class.getName(),
        Stream.concat(
                Stream.of(
                    "--kubeconfig=" + LocalApiServer.shared().kubeconfig(),
                    "--leader-election=false",
                    "--health-bind-address=0",
                    "--metrics-bind-address=0"),
                Stream.of(flags))
            .toList());
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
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

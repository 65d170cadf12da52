package dev.trowel.testkit.internal;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A program of the test's class path in a process of its own, with the shipped JVM flags. */
public final class ChildJvm implements AutoCloseable {
  private final Path output;
  private final Process process;

  /** Starts it in a directory, which is on its class path too. */
  public ChildJvm(Path directory, String mainClass, List<String> args) throws IOException {
    this(directory, mainClass, args, Map.of());
  }

  /**
   * Starts it in a directory, which is on its class path too, and with these environment variables.
   * It inherits none, so it finds no cluster but the test's.
   */
  public ChildJvm(
      Path directory, String mainClass, List<String> args, Map<String, String> environment)
      throws IOException {
    output = Files.createTempFile(directory, "output", ".log");
    List<String> command =
        new ArrayList<>(
            List.of(
                ProcessHandle.current().info().command().orElseThrow(),
                "@" + System.getProperty("trowel.root") + "/scripts/jvm.options",
                "-Duser.home=" + directory,
                "-cp",
                directory + File.pathSeparator + System.getProperty("java.class.path"),
                mainClass));
    command.addAll(args);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.environment().clear();
    builder.environment().put("HOME", directory.toString());
    builder.environment().putAll(environment);
    process = builder.start();
  }

  /** A port on loopback that is free just now. */
  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** Its output and errors so far. */
  public List<String> lines() throws IOException {
    return Files.readAllLines(output);
  }

  /** Sends SIGTERM. */
  public void terminate() {
    process.destroy();
  }

  /** Waits up to a minute, and returns the exit code. */
  public int awaitExit() throws IOException, InterruptedException {
    if (!process.waitFor(1, TimeUnit.MINUTES)) {
      throw new AssertionError("the process has not ended; its output is " + lines());
    }
    return process.exitValue();
  }

  /** Sends SIGKILL. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}

package dev.trowel.interop.landscape;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A process whose output goes to a log of its name. It ends with the landscape at the latest. */
public final class Program implements AutoCloseable {
  private final Path log;
  private final Process process;

  public Program(String name, List<String> command) {
    this(name, command, Map.of());
  }

  Program(String name, List<String> command, Map<String, String> variables) {
    log = Workspace.LOGS.resolve(name + ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    builder.environment().putAll(variables);
    try {
      Files.createDirectories(log.getParent());
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a command to its end, and returns its standard output. */
  static String outputOf(List<String> command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException("the command failed with the exit code " + process.exitValue());
    }
    return output;
  }

  /** Ends a wait that depends on it, if it has ended. */
  public void requireAlive() {
    if (!process.isAlive()) {
      throw new IllegalStateException(obituary());
    }
  }

  public String output() {
    return Workspace.read(log);
  }

  long pid() {
    return process.pid();
  }

  CompletableFuture<Process> onExit() {
    return process.onExit();
  }

  /** Says that it has ended, with the last line of its log. */
  String obituary() {
    String lastLine = output().strip().lines().reduce("", (earlier, last) -> last);
    return "%s ended with the exit code %d: %s".formatted(log, process.exitValue(), lastLine);
  }

  /** Asks it to end, as a kubelet would, and kills it if it does not. It does not wait. */
  void terminate() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroy();
    CompletableFuture.delayedExecutor(30, TimeUnit.SECONDS).execute(process::destroyForcibly);
    var unused = process.onExit().thenRun(() -> children.forEach(ProcessHandle::destroyForcibly));
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}

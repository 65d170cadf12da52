package dev.trowel.testkit.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Queues;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.stream.Stream;

/** A program that ends with this JVM, even a killed one, and takes its scratch directory along. */
public final class TetheredProcess implements AutoCloseable {
  /**
   * The shell's standard input is a pipe from this JVM, which the kernel closes when the JVM ends.
   */
  private static final String TETHER =
      """
      trap '' HUP INT TERM PIPE
      scratch=$1; shift
      exec 3<&0
      "$@" </dev/null 3<&- & program=$!
      { read -r _ <&3; kill -9 $program; } >/dev/null 2>&1 & watcher=$!
      wait $program
      kill -9 $watcher 2>/dev/null
      rm -rf "$scratch"
      """;

  private final Process shell;
  private final Queue<String> lastLines = Queues.synchronizedQueue(EvictingQueue.create(15));

  public TetheredProcess(Path scratch, List<String> command) throws IOException {
    shell =
        new ProcessBuilder(
                Stream.concat(
                        Stream.of("/bin/sh", "-c", TETHER, "trowel-tether", scratch.toString()),
                        command.stream())
                    .toList())
            .redirectErrorStream(true)
            .start();
    Thread reader = new Thread(this::readOutput, "testkit-output");
    reader.setDaemon(true);
    reader.start();
  }

  public boolean isAlive() {
    return shell.isAlive();
  }

  public String lastOutput() {
    return String.join("\n", List.copyOf(lastLines));
  }

  private void readOutput() {
    try {
      shell.inputReader(UTF_8).lines().forEach(lastLines::add);
    } catch (UncheckedIOException e) {
      lastLines.add(e.toString());
    }
  }

  @Override
  public void close() {
    try {
      shell.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    shell.onExit().join();
  }
}

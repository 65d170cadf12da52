package dev.trowel.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process that is measured from outside, through Linux's {@code /proc}. */
final class Subject implements AutoCloseable {
  /** A shell's exit code for a program that is not installed. */
  static final int COMMAND_NOT_FOUND = 127;

  /** The kernel's {@code USER_HZ}. */
  private static final double TICKS_A_SECOND = 100;

  // Where the user and system times stand in a process's stat, after its name.
  private static final int ITSELF = 11;
  private static final int ENDED_CHILDREN = 13;

  private final Path log;
  private final Process process;

  /** Starts a script of the checkout, which must become the measured program. */
  Subject(Map<String, String> environment, String script, String... arguments) throws IOException {
    log = Files.createTempFile("trowel-benchmark", ".log");
    ProcessBuilder builder =
        new ProcessBuilder(Lists.asList(root().resolve(script).toString(), arguments))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().putAll(environment);
    process = builder.start();
  }

  /** Has a script build what it needs, outside any timing. */
  static void build(String script) throws IOException {
    try (Subject subject = new Subject(Map.of("JAVA_OPTS", "--dry-run"), script)) {
      subject.awaitExit(0);
    }
  }

  /** Runs a script to its end, and returns the CPU seconds that it and its children took. */
  static double run(int exitCode, String saying, String script, String... arguments)
      throws IOException {
    double before = secondsIn(read(Path.of("/proc/self/stat")), ENDED_CHILDREN);
    try (Subject subject = new Subject(Map.of(), script, arguments)) {
      subject.awaitExit(exitCode);
      checkState(subject.output().contains(saying), "%s", subject.output());
    }
    return secondsIn(read(Path.of("/proc/self/stat")), ENDED_CHILDREN) - before;
  }

  /** Waits for the end, and fails with the output if the exit code is not among the expected. */
  @CanIgnoreReturnValue
  int awaitExit(int... expected) {
    int code = process.onExit().join().exitValue();
    checkState(Ints.contains(expected, code), "%s", output());
    return code;
  }

  String output() {
    return read(log);
  }

  /** Waits for a condition, and fails if the process ends first. */
  void waitUntil(String goal, BooleanSupplier condition) {
    Waiting.until(
        goal,
        () -> {
          if (!process.isAlive()) {
            throw new IllegalStateException("the process has ended:\n" + output());
          }
          return condition.getAsBoolean();
        });
  }

  double cpuSeconds() {
    return secondsIn(proc("stat"), ITSELF);
  }

  private static double secondsIn(String stat, int field) {
    List<String> fields = Splitter.on(' ').splitToList(stat.substring(stat.lastIndexOf(')') + 2));
    return (Long.parseLong(fields.get(field)) + Long.parseLong(fields.get(field + 1)))
        / TICKS_A_SECOND;
  }

  double residentMiB() {
    return memory("VmRSS");
  }

  /** The resident memory less the mapped files, which the kernel can drop or share. */
  double anonymousMiB() {
    return memory("RssAnon");
  }

  /** Notes the memory in three rows. */
  void noteMemory(Figures.Column figures) {
    figures.add("Peak memory, MiB", peakMiB());
    figures.add("Memory at the end, MiB", residentMiB());
    figures.add("Of that anonymous, MiB", anonymousMiB());
  }

  double peakMiB() {
    return memory("VmHWM");
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    Files.delete(log);
  }

  private double memory(String field) {
    Matcher line = Pattern.compile(field + ":\\s*(\\d+)").matcher(proc("status"));
    checkState(line.find(), "/proc has no %s", field);
    return Long.parseLong(line.group(1)) / 1024.0;
  }

  private String proc(String file) {
    return read(Path.of("/proc", Long.toString(process.pid()), file));
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Path root() {
    return Path.of(requireNonNull(System.getenv("TROWEL_ROOT"), "start this with benchmarks/run"));
  }
}

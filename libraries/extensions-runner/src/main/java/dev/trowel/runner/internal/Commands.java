package dev.trowel.runner.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.internal.shared.error.Failure;
import java.io.PrintWriter;
import java.util.function.Supplier;
import picocli.CommandLine;

/** Runs a command line so that a user's mistake gets one line and no stack trace. */
public final class Commands {
  private Commands() {}

  /** Sets up parsing and error reports the way that Go's programs behave. */
  @CanIgnoreReturnValue
  public static CommandLine configure(CommandLine command) {
    return command
        // Unlike picocli's own writer, this one reports the errors of the stream beneath it.
        .setOut(new PrintWriter(System.out, false, UTF_8))
        .setOverwrittenOptionsAllowed(true)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpLongOptionsMaxWidth(30)
        .setParameterExceptionHandler(
            (failure, args) ->
                report(failure.getCommandLine(), failure.getMessage() + " (see --help)", 2))
        .setExecutionExceptionHandler(
            (failure, failed, parsed) ->
                report(
                    failed, Failure.messageOf(failure), failure instanceof UsageException ? 2 : 1));
  }

  /** Runs a configured command and returns its exit code, which is never 0 if output was lost. */
  public static int execute(CommandLine command, String... args) {
    int exitCode = command.execute(args);
    return command.getOut().checkError() // Flushes first.
        ? report(command, "cannot write to standard output", Math.max(exitCode, 1))
        : exitCode;
  }

  /** Builds something from flags. A value that is refused becomes a {@link UsageException}. */
  public static <T> T checked(Supplier<T> builder) {
    try {
      return builder.get();
    } catch (IllegalArgumentException e) {
      throw new UsageException(Failure.messageOf(e));
    }
  }

  private static int report(CommandLine command, String message, int exitCode) {
    warn(command, message);
    return exitCode;
  }

  /** Prints one line on standard error, whatever characters the message has. */
  public static void warn(CommandLine command, String message) {
    String line = CharMatcher.javaIsoControl().trimAndCollapseFrom(message, ' ');
    command.getErr().println(command.getCommandSpec().root().name() + ": " + line);
    command.getErr().flush();
  }
}

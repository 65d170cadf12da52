package dev.trowel.runner.internal;

import com.google.common.base.CharMatcher;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.internal.failure.Failure;
import picocli.CommandLine;

/** Runs a command line so that a user's mistake gets one line and no stack trace. */
public final class Commands {
  private Commands() {}

  /** Sets up parsing and error reports the way that Go's programs behave. */
  @CanIgnoreReturnValue
  public static CommandLine configure(CommandLine command) {
    return command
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

  private static int report(CommandLine command, String message, int exitCode) {
    command
        .getErr()
        .println(
            command.getCommandSpec().root().name()
                + ": "
                + CharMatcher.whitespace().trimAndCollapseFrom(message, ' '));
    command.getErr().flush();
    return exitCode;
  }
}

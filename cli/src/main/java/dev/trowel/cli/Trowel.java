package dev.trowel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trowel.runner.internal.Commands;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code trowel} command. */
@Command(
    name = "trowel",
    description = "Tools and controllers for Gardener.",
    subcommands = {
      Trowel.MaintenanceCommands.class,
      StorageClassCommands.class,
      Trowel.CsiMigrationCommands.class,
      Trowel.SeedCommands.class
    },
    synopsisSubcommandLabel = "COMMAND")
public final class Trowel {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  @Command(
      name = "maintenance",
      description = "Shoot maintenance, and a preview of it.",
      subcommands = {MaintenancePlanCommand.class, MaintenanceRunCommand.class},
      synopsisSubcommandLabel = "COMMAND")
  static final class MaintenanceCommands {}

  @Command(
      name = "csi-migration",
      description = "Retires legacy StorageClasses after a shoot's upgrade.",
      subcommands = CsiMigrationRunCommand.class,
      synopsisSubcommandLabel = "COMMAND")
  static final class CsiMigrationCommands {}

  @Command(
      name = "seed",
      description = "Bootstraps a hosting cluster and guards its Seed.",
      subcommands = SeedRunCommand.class,
      synopsisSubcommandLabel = "COMMAND")
  static final class SeedCommands {}

  private Trowel() {}

  /** Runs one command and exits with its code. */
  public static void main(String[] args) {
    PrintWriter out = new PrintWriter(System.out, false, UTF_8);
    int exitCode =
        commandLine().setOut(out).setErr(new PrintWriter(System.err, true, UTF_8)).execute(args);
    out.flush();
    System.exit(exitCode);
  }

  static CommandLine commandLine() {
    return Commands.configure(new CommandLine(new Trowel()));
  }
}

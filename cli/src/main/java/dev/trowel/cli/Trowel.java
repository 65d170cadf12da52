package dev.trowel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.trowel.core.Actuator;
import dev.trowel.runner.internal.Commands;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The {@code trowel} command. */
@Command(
    name = "trowel",
    description = "Tools and controllers for Gardener.",
    subcommands = {
      Trowel.MaintenanceCommands.class,
      StorageClassCommands.class,
      Trowel.CsiMigrationCommands.class,
      Trowel.SeedCommands.class,
      Trowel.ExtensionCommands.class,
      Trowel.Completion.class
    },
    versionProvider = Trowel.Release.class,
    synopsisSubcommandLabel = "COMMAND")
public final class Trowel {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Shows the version.")
  boolean version;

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

  @Command(
      name = "extension",
      description = "Helps to install an extension, and tells why its objects are stuck.",
      subcommands = {RegistrationCommand.class, ExtensionStatusCommand.class},
      synopsisSubcommandLabel = "COMMAND")
  static final class ExtensionCommands {}

  @Command(
      name = "completion",
      description = "Prints the completion script for bash and zsh: source <(trowel completion)")
  static final class Completion implements Runnable {
    @CommandLine.Spec @Nullable CommandSpec spec;

    @Override
    public void run() {
      requireNonNull(spec).commandLine().getOut().print(AutoComplete.bash("trowel", commandLine()));
    }
  }

  static final class Release implements CommandLine.IVersionProvider {
    /** From a library's jar, since a checkout runs this module from its classes. */
    @Override
    public String[] getVersion() {
      return new String[] {
        "trowel "
            + requireNonNullElse(
                Actuator.class.getPackage().getImplementationVersion(), "(not packaged)")
      };
    }
  }

  private Trowel() {}

  /** Runs one command and exits with its code. */
  public static void main(String[] args) {
    System.exit(
        Commands.execute(commandLine().setErr(new PrintWriter(System.err, true, UTF_8)), args));
  }

  static CommandLine commandLine() {
    return Commands.configure(new CommandLine(new Trowel()));
  }
}

package dev.trowel.cli;

import static java.util.Objects.requireNonNull;

import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.runner.internal.Commands;
import dev.trowel.runner.internal.ConnectionFlags;
import dev.trowel.runner.internal.ControllerProcess;
import dev.trowel.runner.internal.Logs;
import dev.trowel.runner.internal.ProcessFlags;
import dev.trowel.runner.internal.Signals;
import dev.trowel.storageclass.DesiredClasses;
import dev.trowel.storageclass.SeedMigration;
import dev.trowel.storageclass.SeedShoots;
import dev.trowel.storageclass.StorageClassController;
import dev.trowel.storageclass.StorageClassMigration;
import dev.trowel.storageclass.TargetCluster;
import dev.trowel.storageclass.plan.MigrationReport;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code trowel storageclass}. */
@Command(
    name = "storageclass",
    description = "Replaces immutable StorageClasses without ever losing one.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      StorageClassCommands.Plan.class,
      StorageClassCommands.Apply.class,
      StorageClassCommands.Recover.class,
      StorageClassCommands.Repeat.class
    })
final class StorageClassCommands {
  /** A command that runs once, on one cluster or on the shoots of a seed. */
  abstract static class Once implements Callable<Integer> {
    @Mixin ConnectionFlags connection = new ConnectionFlags();
    @Mixin MigrationFlags settings = new MigrationFlags();

    @Option(
        names = {"-o", "--output"},
        paramLabel = "FORM",
        description = "${COMPLETION-CANDIDATES}. Default: table.")
    Output output = Output.TABLE;

    @CommandLine.Spec CommandLine.Model.@Nullable CommandSpec spec;

    final DesiredClasses read(DesiredClassFlags flags) {
      DesiredClasses desired = Commands.checked(flags::read);
      desired.warnings().forEach(this::warn);
      return desired;
    }

    @SuppressWarnings("SystemConsoleNull") // Java 17 has no Console.isTerminal.
    final int run(
        boolean plan,
        BiFunction<StorageClassMigration, TargetCluster, MigrationReport> onCluster,
        Function<SeedMigration, Map<String, MigrationReport>> onSeed) {
      Logs.configure(Logs.Threshold.ERROR, Logs.Format.TEXT);
      StorageClassMigration migration = Commands.checked(settings::migration);
      Optional<SeedShoots> shoots = Commands.checked(settings::shoots);
      CommandLine console = requireNonNull(spec).commandLine();
      Map<String, MigrationReport> reports;
      try (KubernetesClient client = connection.connect();
          Signals.Handler signals =
              Signals.onTermination(
                  Thread.currentThread()::interrupt)) { // Ctrl-C must not leave a class absent.
        if (shoots.isEmpty()) {
          reports = Map.of("", onCluster.apply(migration, TargetCluster.of(client)));
        } else {
          SeedMigration seed = SeedMigration.of(migration, client, shoots.get());
          reports =
              onSeed.apply(
                  System.console() == null
                      ? seed
                      : seed.reportingTo(new ProgressBar(console.getErr())));
        }
      } catch (KubernetesClientException e) {
        if (!ApiFailure.isOutage(e)) {
          throw e;
        }
        warn("try later: " + Failure.messageOf(e));
        return MigrationOutput.TRY_LATER;
      }
      if (reports.isEmpty()) {
        warn("no shoot was found");
      }
      new MigrationOutput(output, plan, shoots.isPresent())
          .print(reports, console.getOut(), this::warn);
      return MigrationOutput.exitCode(reports.values());
    }

    private void warn(String message) {
      Commands.warn(requireNonNull(spec).commandLine(), message);
    }
  }

  @Command(
      name = "plan",
      abbreviateSynopsis = true,
      description =
          "Shows the differences, and has the server check each change. It changes nothing.")
  static final class Plan extends Once {
    @Mixin DesiredClassFlags classes = new DesiredClassFlags();

    @Override
    public Integer call() {
      DesiredClasses desired = read(classes);
      return run(
          true,
          (migration, cluster) -> migration.plan(cluster, desired),
          seed -> seed.plan(desired));
    }
  }

  @Command(
      name = "apply",
      abbreviateSynopsis = true,
      description = "Finishes interrupted replacements, then creates and replaces classes.")
  static final class Apply extends Once {
    @Mixin DesiredClassFlags classes = new DesiredClassFlags();

    @Override
    public Integer call() {
      DesiredClasses desired = read(classes);
      return run(
          false,
          (migration, cluster) -> migration.apply(cluster, desired),
          seed -> seed.apply(desired));
    }
  }

  @Command(
      name = "recover",
      abbreviateSynopsis = true,
      description = "Only finishes interrupted replacements.")
  static final class Recover extends Once {
    @Override
    public Integer call() {
      return run(false, StorageClassMigration::recover, SeedMigration::recover);
    }
  }

  @Command(
      name = "run",
      abbreviateSynopsis = true,
      description = "Applies again and again, as a controller. Files are read anew each time.")
  static final class Repeat implements Callable<Integer> {
    private static final Logger LOG = LoggerFactory.getLogger(Repeat.class);

    @Mixin ProcessFlags process = new ProcessFlags();
    @Mixin MigrationFlags settings = new MigrationFlags();
    @Mixin DesiredClassFlags classes = new DesiredClassFlags();

    @Option(
        names = "--period",
        paramLabel = "DURATION",
        description = "The time between runs. Default: 5m.")
    String period = "5m";

    @Override
    public Integer call() {
      DesiredClasses first = Commands.checked(classes::read);
      Controller controller =
          Commands.checked(
              () -> {
                // A pipe can be read only once.
                boolean rereadable =
                    classes.files.stream()
                        .map(Path::of)
                        .allMatch(file -> Files.isRegularFile(file) || Files.isDirectory(file));
                StorageClassController.Builder builder =
                    StorageClassController.builder(rereadable ? classes::read : () -> first)
                        .migration(settings.migration())
                        .syncPeriod(Durations.parse(period));
                settings.shoots().ifPresent(builder::onShoots);
                return builder.build();
              });
      process.configureLogs();
      return new ControllerProcess("trowel-storageclass", process, List.of(controller))
          .run(() -> first.warnings().forEach(warning -> LOG.warn("{}", warning)));
    }
  }
}

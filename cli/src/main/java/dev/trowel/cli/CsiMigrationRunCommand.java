package dev.trowel.cli;

import dev.trowel.core.controller.Controller;
import dev.trowel.csimigration.CsiMigrationController;
import dev.trowel.runner.internal.Commands;
import dev.trowel.runner.internal.ControllerProcess;
import dev.trowel.runner.internal.ProcessFlags;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code trowel csi-migration run}. */
@Command(
    name = "run",
    abbreviateSynopsis = true,
    description = "Runs the CSI migration controller in a seed.")
final class CsiMigrationRunCommand implements Callable<Integer> {
  @Mixin ProcessFlags process = new ProcessFlags();

  @Option(
      names = "--provider-type",
      required = true,
      paramLabel = "TYPE",
      description = "The shoots' spec.provider.type.")
  String providerType = "";

  @Option(
      names = "--migration-version",
      required = true,
      paramLabel = "VERSION",
      description = "The Kubernetes minor with which they move to CSI, such as 1.18.")
  String migrationVersion = "";

  @Option(
      names = "--legacy-class",
      paramLabel = "NAME=PROVISIONER",
      description = "A StorageClass to delete if it has this provisioner. May repeat.")
  Map<String, String> legacyClasses = new LinkedHashMap<>();

  @Option(
      names = "--csimigration_controller-max-concurrent-reconciles",
      paramLabel = "N",
      description = "How many shoots are served at once. Default: 5.")
  int workers = 5;

  @Override
  public Integer call() {
    Controller controller =
        Commands.checked(
            () -> {
              CsiMigrationController.Builder builder =
                  CsiMigrationController.builder(providerType, migrationVersion).workers(workers);
              legacyClasses.forEach(builder::legacyClass);
              return builder.build();
            });
    process.configureLogs();
    return new ControllerProcess(
            "trowel-csi-migration-" + providerType, process, List.of(controller))
        .run(() -> {});
  }
}

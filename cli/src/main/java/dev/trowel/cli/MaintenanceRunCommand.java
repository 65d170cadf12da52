package dev.trowel.cli;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.trowel.core.controller.Controller;
import dev.trowel.maintenance.MaintenanceController;
import dev.trowel.maintenance.MaintenanceScope;
import dev.trowel.runner.internal.Commands;
import dev.trowel.runner.internal.ControllerProcess;
import dev.trowel.runner.internal.ProcessFlags;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code trowel maintenance run}. */
@Command(
    name = "run",
    abbreviateSynopsis = true,
    description = {
      "Runs the maintenance controller against a garden.",
      "Gardener's own maintenance cannot be switched off, and two controllers on one Shoot can take"
          + " two steps in a night; so a scope is required."
    })
final class MaintenanceRunCommand implements Callable<Integer> {
  private static final Logger LOG = LoggerFactory.getLogger(MaintenanceRunCommand.class);

  @Mixin ProcessFlags process = new ProcessFlags();
  @Mixin MaintenanceFlags settings = new MaintenanceFlags();

  @Option(
      names = {"-n", "--namespace"},
      split = ",",
      paramLabel = "NAME",
      description = "Scope: the Shoots of these namespaces.")
  List<String> namespaces = new ArrayList<>();

  @Option(
      names = {"-l", "--selector"},
      paramLabel = "SELECTOR",
      description = "Scope: the Shoots with these labels.")
  @Nullable String selector;

  @Option(
      names = "--all-shoots",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "Scope: every Shoot.")
  boolean allShoots;

  @Option(
      names = "--observe-only",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description =
          "Write nothing, not even a Lease; export what is due and what will be forced as metrics.")
  boolean observeOnly;

  @Option(
      names = "--metrics-per-shoot",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "Label the metrics of --observe-only with each Shoot's name.")
  boolean metricsPerShoot;

  @Option(
      names = "--shoot-maintenance-max-concurrent-reconciles",
      paramLabel = "N",
      description = "How many Shoots are maintained at once. Default: 5.")
  int workers = 5;

  @Override
  public Integer call() {
    MaintenanceScope scope = Commands.checked(this::scope);
    Controller controller =
        Commands.checked(
            () -> {
              checkArgument(
                  observeOnly || !metricsPerShoot, "--metrics-per-shoot needs --observe-only");
              return MaintenanceController.builder(scope)
                  .step(settings.step())
                  .respectSyncPeriodOverwrite(settings.respectIgnore)
                  .observeOnly(observeOnly)
                  .metricsPerShoot(metricsPerShoot)
                  .workers(workers)
                  .build();
            });
    process.configureLogs();
    if (observeOnly) {
      process.withoutLeaderElection();
    }
    // Controllers that split a garden among them must not wait for one Lease.
    String name =
        "trowel-maintenance"
            + (allShoots
                ? ""
                : "-"
                    + Hashing.sha256()
                        .hashString(scope.toString(), UTF_8)
                        .toString()
                        .substring(0, 8));
    return new ControllerProcess(name, process, List.of(controller))
        .run(() -> LOG.info("{} {}", observeOnly ? "Observing" : "Maintaining", scope));
  }

  private MaintenanceScope scope() {
    boolean narrowed = !namespaces.isEmpty() || selector != null;
    checkArgument(
        narrowed || allShoots,
        "a scope is required, since Gardener's own maintenance cannot be switched off; pass"
            + " --namespace, --selector or --all-shoots");
    checkArgument(
        !(narrowed && allShoots), "--all-shoots cannot go with --namespace or --selector");
    MaintenanceScope scope =
        namespaces.isEmpty()
            ? MaintenanceScope.allShoots()
            : MaintenanceScope.namespaces(namespaces.toArray(String[]::new));
    return selector == null ? scope : scope.labelled(selector);
  }
}

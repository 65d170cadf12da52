package dev.trowel.cli;

import static com.google.common.base.Preconditions.checkArgument;

import dev.trowel.core.controller.Controller;
import dev.trowel.core.kubeconfig.Kubeconfig;
import dev.trowel.runner.internal.Commands;
import dev.trowel.runner.internal.ControllerProcess;
import dev.trowel.runner.internal.ProcessFlags;
import dev.trowel.seed.SeedClientProvider;
import dev.trowel.seed.SeedController;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code trowel seed run}. */
@Command(
    name = "run",
    abbreviateSynopsis = true,
    description = "Runs the Seed controller. --kubeconfig is that of the garden.")
final class SeedRunCommand implements Callable<Integer> {
  @Mixin ProcessFlags process = new ProcessFlags();

  @Option(
      names = "--seed-name",
      required = true,
      paramLabel = "NAME",
      description = "The Seed to serve.")
  String name = "";

  @Option(
      names = "--seed-kubeconfig",
      paramLabel = "FILE",
      description = "The kubeconfig of its cluster. It is read again when it changes.")
  @Nullable Path kubeconfig;

  @Option(
      names = "--seed-in-cluster",
      description = "Its cluster is the one that this process runs in.")
  boolean inCluster;

  @Option(
      names = "--seed-from-secret-ref",
      description = "The kubeconfig of its cluster is in the Secret of its spec.secretRef.")
  boolean fromSecretRef;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Settings and manifest groups; see examples/seed/config.yaml.")
  @Nullable Path config;

  @Override
  public Integer call() {
    Controller controller =
        Commands.checked(
            () -> {
              SeedController.Builder builder = SeedController.builder(clients(), name);
              return (config == null ? builder : builder.configFile(config)).build();
            });
    process.configureLogs();
    return new ControllerProcess("trowel-seed-" + name, process, List.of(controller)).run(() -> {});
  }

  private SeedClientProvider clients() {
    checkArgument(
        Stream.of(kubeconfig != null, inCluster, fromSecretRef).filter(given -> given).count() == 1,
        "say how to reach the seed cluster, with one of --seed-kubeconfig, --seed-in-cluster and"
            + " --seed-from-secret-ref");
    if (kubeconfig == null) {
      return inCluster ? SeedClientProvider.inCluster() : SeedClientProvider.fromSecretRef();
    }
    try {
      Kubeconfig.fromFile(kubeconfig).connect().close();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("--seed-kubeconfig " + kubeconfig, e);
    }
    return SeedClientProvider.kubeconfigs(Map.of(name, kubeconfig));
  }
}

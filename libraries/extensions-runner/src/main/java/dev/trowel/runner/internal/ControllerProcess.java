package dev.trowel.runner.internal;

import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.internal.shared.host.Endpoint;
import dev.trowel.core.internal.shared.host.RequestMetrics;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs controllers as the whole job of this process.
 *
 * @param options sets what the {@link ProcessFlags} do not
 */
public record ControllerProcess(
    String name,
    ProcessFlags flags,
    List<Controller> controllers,
    Consumer<Controllers.Builder> options) {
  private static final Logger LOG = LoggerFactory.getLogger(ControllerProcess.class);

  /** A process that is no extension, and so sends no heartbeat. */
  public ControllerProcess(String name, ProcessFlags flags, List<Controller> controllers) {
    this(name, flags, controllers, Controllers.Builder::withoutHeartbeat);
  }

  /**
   * Runs until a signal arrives or the Lease is lost, and returns the exit code.
   *
   * @param onStarted runs once the start-up checks have passed
   */
  public int run(Runnable onStarted) {
    Consumer<Controllers.Builder> allOptions = flags.options(name).andThen(options);
    CompletableFuture<Integer> exitCode = new CompletableFuture<>();
    CompletableFuture<RunningControllers> started = new CompletableFuture<>();
    Optional<PrometheusMeterRegistry> metrics =
        Endpoint.isOff(flags.metricsAddress)
            ? Optional.empty()
            : Optional.of(new PrometheusMeterRegistry(PrometheusConfig.DEFAULT));
    try (Endpoint probes = Commands.checked(() -> probes(started));
        Endpoint scraped = Commands.checked(() -> metrics(started, metrics));
        KubernetesClient client =
            flags.connection.connect(
                http -> metrics.ifPresent(registry -> RequestMetrics.addTo(http, registry)))) {
      Controllers.Builder builder =
          Controllers.builder(client)
              .with(Controllers.combine(name, controllers))
              .onLeaseLost(() -> exitCode.complete(1));

      metrics.ifPresent(builder::metrics);
      allOptions.accept(builder);
      started.complete(builder.start());
      Signals.onTermination(() -> exitCode.complete(0));
      LOG.info(
          "Started {} with the controllers {}",
          name,
          controllers.stream().map(Controller::name).toList());
      onStarted.run();
      // After a lost Lease another replica may be at work already, so the process ends at once.
      if (exitCode.join() == 0) {
        LOG.info("Shutting down");
        started.join().close();
      }
      return exitCode.join();
    }
  }

  private Endpoint probes(CompletableFuture<RunningControllers> started) {
    return Endpoint.probes(
        "--health-bind-address",
        flags.healthAddress,
        () -> started.isDone() ? started.join().whyUnhealthy() : List.of(),
        () -> started.isDone() ? started.join().whyNotReady() : List.of("the process is starting"));
  }

  private Endpoint metrics(
      CompletableFuture<RunningControllers> started, Optional<PrometheusMeterRegistry> registry) {
    return Endpoint.metrics(
        "--metrics-bind-address",
        flags.metricsAddress,
        () -> {
          if (started.isDone()) {
            started.join().updateGauges();
          }
          return registry.orElseThrow().scrape();
        });
  }
}

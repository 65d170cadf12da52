package dev.trowel.runner.internal;

import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.internal.runtime.Landscape;
import dev.trowel.core.internal.runtime.LeaseSettings;
import dev.trowel.core.internal.runtime.LoopMetrics;
import dev.trowel.core.internal.runtime.RuntimeOptions;
import dev.trowel.core.internal.runtime.Supervisor;
import dev.trowel.core.internal.runtime.WatchSettings;
import dev.trowel.core.reconcile.Meters;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs controllers as the whole job of this process.
 *
 * @param workers overrides the number of workers, by controller name
 */
public record ControllerProcess(
    String name,
    ProcessFlags flags,
    List<Controller> controllers,
    Map<String, Integer> workers,
    Landscape landscape) {
  private static final Logger LOG = LoggerFactory.getLogger(ControllerProcess.class);

  /** A process that knows no gardenlet and no garden. */
  public ControllerProcess(
      String name, ProcessFlags flags, List<Controller> controllers, Map<String, Integer> workers) {
    this(name, flags, controllers, workers, Landscape.UNKNOWN);
  }

  /**
   * Runs until a signal arrives or the Lease is lost, and returns the exit code.
   *
   * @param onStarted runs once the start-up checks have passed
   */
  public int run(Runnable onStarted) {
    LeaseSettings lease = flags.lease(name);
    CompletableFuture<Integer> exitCode = new CompletableFuture<>();
    Optional<Metrics> metrics =
        Endpoint.isOff(flags.metricsAddress) ? Optional.empty() : Optional.of(new Metrics());
    RuntimeOptions options =
        new RuntimeOptions(
            lease,
            workers,
            WatchSettings.DEFAULT,
            loop -> metrics.map(all -> all.of(loop)).orElse(LoopMetrics.NONE),
            metrics.map(Meters.class::cast).orElse(Meters.NONE),
            () -> exitCode.complete(1),
            landscape);
    CompletableFuture<Supervisor> started = new CompletableFuture<>();
    try (Endpoint probes =
            new Endpoint(
                "--health-bind-address",
                flags.healthAddress,
                Map.of(
                    "/healthz",
                        () -> Endpoint.Page.probe(!started.isDone() || started.join().isHealthy()),
                    "/readyz",
                        () -> Endpoint.Page.probe(started.isDone() && started.join().isReady())));
        Endpoint scraped =
            new Endpoint(
                "--metrics-bind-address",
                flags.metricsAddress,
                Map.of(
                    "/metrics",
                    () ->
                        new Endpoint.Page(
                            200,
                            metrics
                                .orElseThrow()
                                .scrape(started.isDone() ? started.join()::report : none -> {}))));
        KubernetesClient client =
            flags.connection.connect(
                http ->
                    metrics.ifPresent(
                        all -> http.addOrReplaceInterceptor("metrics", all.requests())))) {
      Controller combined = Controllers.combine(name, controllers);
      Supervisor supervisor = Supervisor.start(client, combined::serve, combined::install, options);
      started.complete(supervisor);
      Signals.onTermination(() -> exitCode.complete(0));
      if (lease != null) {
        metrics.ifPresent(
            all ->
                all.gauge(
                    "leader_election_master_status",
                    Map.of("name", lease.lease().name()),
                    () -> supervisor.isLeader() ? 1 : 0));
      }
      LOG.info(
          "Started {} with the controllers {}",
          name,
          controllers.stream().map(Controller::name).toList());
      onStarted.run();
      // After a lost Lease another replica may be at work already, so there is no waiting for
      // passes.
      if (exitCode.join() == 0) {
        LOG.info("Shutting down");
        supervisor.close();
      }
      return exitCode.join();
    }
  }
}

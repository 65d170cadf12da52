package dev.trowel.core.internal.runtime;

import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import com.google.common.collect.Streams;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.reconcile.Setup;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a replica: its services for as long as it lives, and its controllers while it leads. Each
 * leadership gets a new {@link Scope}, so that it starts from fresh lists. After losing the Lease,
 * the replica joins the next leader election.
 */
public final class Supervisor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
  private static final Duration GAUGE_PERIOD = Duration.ofSeconds(5);

  /** What services get to stop in, if the controllers have used up the shutdown timeout. */
  private static final Duration LEAST_FOR_SERVICES = Duration.ofSeconds(1);

  private enum Phase {
    STANDING_BY,
    LEADING,
    ENDED
  }

  private final ApiClient client;
  private final Consumer<Setup> lead;
  private final RuntimeOptions options;
  private final CompletableFuture<Boolean> closing = new CompletableFuture<>();
  private final Thread thread = new Thread(this::run, "trowel-supervisor");
  private final FailureTracker leaseFailures;
  private final Scope services;
  private volatile Scope leaderScope;
  private volatile Phase phase;
  private volatile String ending = "the controllers have stopped";

  /** Runs from when the shutdown first waits. */
  private final Supplier<Stopwatch> shutdown = Suppliers.memoize(Stopwatch::createStarted);

  private Supervisor(
      ApiClient client, Scope services, Consumer<Setup> lead, RuntimeOptions options) {
    this.client = client;
    this.lead = lead;
    this.options = options;
    this.phase = options.lease() == null ? Phase.LEADING : Phase.STANDING_BY;
    this.leaseFailures = new FailureTracker(options.watches().tolerance());
    this.services = services;
    this.leaderScope = new Scope(client, options, services);
  }

  /**
   * Checks that the controllers can work, and starts them in the background.
   *
   * @param serve sets up what every replica runs
   * @param lead sets up what the leader runs, anew before each leader election
   * @throws IllegalStateException with one line, if the server cannot be used
   */
  public static Supervisor start(
      KubernetesClient fabric8,
      Consumer<Setup> serve,
      Consumer<Setup> lead,
      RuntimeOptions options) {
    ApiClient client = ApiClient.of(fabric8);
    Scope services = new Scope(client, options, null);
    Supervisor supervisor = new Supervisor(client, services, lead, options);
    try {
      if (options.lease() != null) {
        services.require(options.lease().access());
        options.metrics().leadership(options.lease().lease().name(), supervisor::isLeader);
      }
      serve.accept(services);
      lead.accept(supervisor.leaderScope);
      Preflight.check(client, services, supervisor.leaderScope);
    } catch (RuntimeException | Error e) {
      supervisor.leaderScope.end();
      services.end();
      options.metrics().close();
      throw e;
    }
    var unused = services.tasks().every(GAUGE_PERIOD, supervisor::updateGauges);
    supervisor.thread.start();
    return supervisor;
  }

  /** False once the controllers have stopped, or while they cannot watch or reach their Lease. */
  public boolean isHealthy() {
    return whyUnhealthy().isEmpty();
  }

  public List<String> whyUnhealthy() {
    if (phase == Phase.ENDED) {
      return List.of(ending);
    }
    if (client.fabric8().getHttpClient().isClosed()) {
      return List.of("the Kubernetes client has been closed");
    }
    return Streams.concat(
            services.whyBroken(), leaderScope.whyBroken(), leaseFailures.whyLost().stream())
        .toList();
  }

  /** True once the services work, and on the leader the controllers too. */
  public boolean isReady() {
    return whyNotReady().isEmpty();
  }

  public List<String> whyNotReady() {
    List<String> unhealthy = whyUnhealthy();
    if (!unhealthy.isEmpty()) {
      return unhealthy;
    }
    return Stream.concat(
            services.whyNotReady(), isLeader() ? leaderScope.whyNotReady() : Stream.empty())
        .distinct()
        .toList();
  }

  /** Whether this replica is the one that works. */
  public boolean isLeader() {
    return phase == Phase.LEADING;
  }

  /** Whether the controllers work, and no reconcile runs or waits for a worker. */
  public boolean isIdle() {
    return services.isIdle() && leaderScope.isIdle();
  }

  /**
   * Reports the figures that the services export, and on the leader the controllers' figures too.
   */
  public void report(Setup.Gauges gauges) {
    services.report(gauges);
    leaderScope.report(gauges);
  }

  /** Hands the figures that controllers export to the metrics. */
  public void updateGauges() {
    options.metrics().update(this::report);
  }

  /** Cancels the reconciles, waits for them, and releases the Lease if they have ended. */
  @Override
  public void close() {
    closing.complete(true);
    Uninterruptibles.joinUninterruptibly(thread);
  }

  private void run() {
    try {
      if (reached(services.fill(), closing)) {
        services.begin();
      }
      leadOnce();
      while (!closing.isDone()) {
        Scope next = new Scope(client, options, services);
        lead.accept(next);
        leaderScope = next;
        leadOnce();
      }
    } catch (RuntimeException | Error e) {
      ending = "the controllers have stopped: " + Failure.messageOf(e);
      Failure.log(LOG, "The controllers have stopped", e);
    } finally {
      phase = Phase.ENDED;
      services.stop(RunningReconcile.Reason.SHUTDOWN);
      awaitReconciles(services, Comparators.max(timeLeft(), LEAST_FOR_SERVICES));
      services.end();
      options.metrics().close();
    }
  }

  private void leadOnce() {
    try (LeaderElection election =
        new LeaderElection(client.fabric8(), options.lease(), leaseFailures)) {
      CompletableFuture<?> end = CompletableFuture.anyOf(closing, election.lost());
      try {
        leadUntil(election.won(), end);
      } finally {
        leaderScope.stop(
            election.lost().isDone()
                ? RunningReconcile.Reason.LEASE_LOST
                : RunningReconcile.Reason.SHUTDOWN);
      }
      if (!closing.isDone()) {
        standDown(election);
      }
      if (closing.isDone()) {
        handOver(election);
      }
    } finally {
      leaderScope.end();
    }
  }

  private void leadUntil(CompletableFuture<?> won, CompletableFuture<?> end) {
    if (!reached(won, end)) {
      return;
    }
    phase = Phase.LEADING;
    if (reached(leaderScope.fill(), end)) {
      leaderScope.begin();
      LOG.info("The controllers are running");
      end.join();
    }
  }

  private void standDown(LeaderElection election) {
    phase = Phase.STANDING_BY;
    LOG.error("The Lease is lost, so the controllers stop");
    options.onLeaseLost().run();
    election.close();
    // A new leadership must not reconcile an object whose earlier reconcile is still running.
    while (!closing.isDone() && !leaderScope.awaitStopped(Duration.ofSeconds(1))) {
      LOG.debug("Waiting for cancelled reconciles");
    }
  }

  /** The Lease is still being renewed while this waits, so no other replica starts meanwhile. */
  private void handOver(LeaderElection election) {
    boolean stopped = awaitReconciles(leaderScope, timeLeft());
    if (stopped && election.isHolder()) {
      leaderScope.end();
      if (leaderScope.tasks().awaitClosed(timeLeft())) {
        election.release();
      }
    }
  }

  private Duration timeLeft() {
    return options.shutdownTimeout().minus(shutdown.get().elapsed());
  }

  @CanIgnoreReturnValue
  private static boolean awaitReconciles(Scope scope, Duration patience) {
    boolean stopped = scope.awaitStopped(patience);
    if (!stopped) {
      LOG.warn(
          "These reconciles ignore their cancellation and are left running: {}",
          String.join(", ", scope.running()));
    }
    return stopped;
  }

  private static boolean reached(CompletableFuture<?> goal, CompletableFuture<?> end) {
    CompletableFuture.anyOf(goal, end).join();
    return !end.isDone();
  }
}

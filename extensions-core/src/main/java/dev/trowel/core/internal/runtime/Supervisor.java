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
 * term gets a new {@link Scope}, so that it starts from fresh lists; after a lost Lease the replica
 * is a candidate again.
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
  private final Contact leaseContact;
  private final Scope services;
  private volatile Scope term;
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
    this.leaseContact = new Contact(options.watches().tolerance());
    this.services = services;
    this.term = new Scope(client, options, services);
  }

  /**
   * Checks that the controllers can work, and starts them in the background.
   *
   * @param serve sets up what every replica runs
   * @param lead sets up what the leader runs, once for each term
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
      lead.accept(supervisor.term);
      Preflight.check(client, services, supervisor.term);
    } catch (RuntimeException | Error e) {
      supervisor.term.end();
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

  /** The reasons why it is not healthy. */
  public List<String> whyUnhealthy() {
    if (phase == Phase.ENDED) {
      return List.of(ending);
    }
    if (client.fabric8().getHttpClient().isClosed()) {
      return List.of("the Kubernetes client has been closed");
    }
    return Streams.concat(services.whyBroken(), term.whyBroken(), leaseContact.whyLost().stream())
        .toList();
  }

  /** True once the services work, and on the leader the controllers too. */
  public boolean isReady() {
    return whyNotReady().isEmpty();
  }

  /** The reasons why it is not ready. */
  public List<String> whyNotReady() {
    List<String> unhealthy = whyUnhealthy();
    if (!unhealthy.isEmpty()) {
      return unhealthy;
    }
    return Stream.concat(services.whyNotReady(), isLeader() ? term.whyNotReady() : Stream.empty())
        .distinct()
        .toList();
  }

  /** Whether this replica is the one that works. */
  public boolean isLeader() {
    return phase == Phase.LEADING;
  }

  /** Whether the controllers work, and no pass runs or waits for a worker. */
  public boolean isIdle() {
    return services.isIdle() && term.isIdle();
  }

  /** Reports the figures that the services export, and on the leader those of the controllers. */
  public void report(Setup.Gauges gauges) {
    services.report(gauges);
    term.report(gauges);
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
      serveTerm();
      while (!closing.isDone()) {
        Scope next = new Scope(client, options, services);
        lead.accept(next);
        term = next;
        serveTerm();
      }
    } catch (RuntimeException | Error e) {
      ending = "the controllers have stopped: " + Failure.messageOf(e);
      Failure.log(LOG, "The controllers have stopped", e);
    } finally {
      phase = Phase.ENDED;
      services.stop(RunningPass.Reason.SHUTDOWN);
      awaitReconciles(services, Comparators.max(timeLeft(), LEAST_FOR_SERVICES));
      services.end();
      options.metrics().close();
    }
  }

  private void serveTerm() {
    try (Candidacy candidacy = new Candidacy(client.fabric8(), options.lease(), leaseContact)) {
      CompletableFuture<?> end = CompletableFuture.anyOf(closing, candidacy.lost());
      try {
        leadUntil(candidacy.won(), end);
      } finally {
        term.stop(
            candidacy.lost().isDone()
                ? RunningPass.Reason.LEASE_LOST
                : RunningPass.Reason.SHUTDOWN);
      }
      if (!closing.isDone()) {
        standDown(candidacy);
      }
      if (closing.isDone()) {
        handOver(candidacy);
      }
    } finally {
      term.end();
    }
  }

  private void leadUntil(CompletableFuture<?> won, CompletableFuture<?> end) {
    if (!reached(won, end)) {
      return;
    }
    phase = Phase.LEADING;
    if (reached(term.fill(), end)) {
      term.begin();
      LOG.info("The controllers are running");
      end.join();
    }
  }

  private void standDown(Candidacy candidacy) {
    phase = Phase.STANDING_BY;
    LOG.error("The Lease is lost, so the controllers stop");
    options.onLeaseLost().run();
    candidacy.close();
    // A new term must not start a second pass for an object whose first is still running.
    while (!closing.isDone() && !term.awaitStopped(Duration.ofSeconds(1))) {
      LOG.debug("Waiting for cancelled passes");
    }
  }

  /** The Lease is still being renewed while this waits, so no other replica starts meanwhile. */
  private void handOver(Candidacy candidacy) {
    boolean stopped = awaitReconciles(term, timeLeft());
    if (stopped && candidacy.isHolder()) {
      term.end();
      if (term.tasks().awaitClosed(timeLeft())) {
        candidacy.release();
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

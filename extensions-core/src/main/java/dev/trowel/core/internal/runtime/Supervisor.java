package dev.trowel.core.internal.runtime;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.Failure;
import dev.trowel.core.reconcile.Setup;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a replica: its services for as long as it lives, and its controllers while it leads. Each
 * term gets a new {@link Scope}, so that it starts from fresh lists; after a lost Lease the replica
 * is a candidate again.
 */
public final class Supervisor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
  private static final Duration GRACE = Duration.ofSeconds(30);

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
      }
      serve.accept(services);
      lead.accept(supervisor.term);
      Preflight.check(client, services, supervisor.term);
    } catch (RuntimeException e) {
      supervisor.term.end();
      services.end();
      throw e;
    }
    supervisor.thread.start();
    return supervisor;
  }

  /** False once the controllers have stopped, or while they cannot watch or reach their Lease. */
  public boolean isHealthy() {
    return phase != Phase.ENDED
        && !client.fabric8().getHttpClient().isClosed()
        && !services.isBroken()
        && !term.isBroken()
        && !leaseContact.isLost();
  }

  /** True once the services work, and on the leader the controllers too. */
  public boolean isReady() {
    return isHealthy() && services.isReady() && (!isLeader() || term.isReady());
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

  /** Cancels the passes and waits up to 30 seconds for them. */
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
    } catch (RuntimeException e) {
      Failure.log(LOG, "The controllers have stopped", e);
    } finally {
      phase = Phase.ENDED;
      services.stop(RunningPass.Reason.SHUTDOWN);
      awaitPasses(services);
      services.end();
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
      // On a shutdown the Lease is still being renewed here, so no other replica starts meanwhile.
      awaitPasses(term);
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

  private static void awaitPasses(Scope scope) {
    if (!scope.awaitStopped(GRACE)) {
      LOG.warn("Some passes ignore their cancellation and are left running");
    }
  }

  private static boolean reached(CompletableFuture<?> goal, CompletableFuture<?> end) {
    CompletableFuture.anyOf(goal, end).join();
    return !end.isDone();
  }
}

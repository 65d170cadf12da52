package dev.trowel.core.internal.runtime;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trowel.core.internal.failure.Failure;
import dev.trowel.core.internal.failure.Loggable;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs controllers while this replica leads. Each term gets a new {@link Manager}, so that it
 * starts from fresh lists; after a lost Lease the replica is a candidate again.
 */
public final class Supervisor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
  private static final Duration GRACE = Duration.ofSeconds(30);

  private enum Phase {
    STANDING_BY,
    FILLING,
    WORKING,
    ENDED
  }

  private final KubernetesClient client;
  private final Consumer<Manager> install;
  private final RuntimeOptions options;
  private final CompletableFuture<Boolean> closing = new CompletableFuture<>();
  private final Thread thread = new Thread(this::run, "trowel-supervisor");
  private volatile Manager manager;
  private final Contact leaseContact;
  private volatile Phase phase;

  private Supervisor(KubernetesClient client, Consumer<Manager> install, RuntimeOptions options) {
    this.client = client;
    this.install = install;
    this.options = options;
    this.phase = options.lease() == null ? Phase.FILLING : Phase.STANDING_BY;
    this.manager = installed(client, install, options);
    this.leaseContact = new Contact(manager.watchSettings().tolerance());
  }

  /**
   * Checks that the controllers can work, and starts them in the background.
   *
   * @throws IllegalStateException with one line, if the server cannot be used
   */
  public static Supervisor start(
      KubernetesClient client, Consumer<Manager> install, RuntimeOptions options) {
    Supervisor supervisor = new Supervisor(client, install, options);
    try {
      supervisor.manager.preflight();
    } catch (KubernetesClientException e) {
      throw new IllegalStateException("cannot use the API server: " + Failure.messageOf(e), e);
    }
    supervisor.thread.start();
    return supervisor;
  }

  /** False once the controllers have stopped, or while they cannot watch or reach their Lease. */
  public boolean isHealthy() {
    return phase != Phase.ENDED && !manager.isBroken() && !leaseContact.isLost();
  }

  /** True for a leader whose caches are filled, and for a standby. */
  public boolean isReady() {
    return phase != Phase.FILLING && isHealthy() && (phase != Phase.WORKING || manager.isReady());
  }

  /** Whether this replica is the one that works. */
  public boolean isLeader() {
    return phase == Phase.FILLING || phase == Phase.WORKING;
  }

  /** Whether the controllers work, and no pass runs or waits for a worker. */
  public boolean isIdle() {
    return phase == Phase.WORKING && manager.isIdle();
  }

  /** The figures that the controllers export. A standby has none. */
  public List<Reading> readings() {
    return phase == Phase.WORKING ? manager.readings() : List.of();
  }

  /** Cancels the passes and waits up to 30 seconds for them. */
  @Override
  public void close() {
    closing.complete(true);
    Uninterruptibles.joinUninterruptibly(thread);
  }

  private static Manager installed(
      KubernetesClient client, Consumer<Manager> install, RuntimeOptions options) {
    Manager manager = new Manager(client, options);
    install.accept(manager);
    return manager;
  }

  private void run() {
    try {
      term();
      while (!closing.isDone()) {
        manager = installed(client, install, options);
        term();
      }
    } catch (RuntimeException e) {
      LOG.error("The controllers have stopped: {}", Failure.messageOf(e), Loggable.of(e));
    } finally {
      phase = Phase.ENDED;
    }
  }

  private void term() {
    try (Candidacy candidacy = new Candidacy(client, options.lease(), leaseContact)) {
      CompletableFuture<?> end = CompletableFuture.anyOf(closing, candidacy.lost());
      try {
        lead(candidacy.won(), end);
      } finally {
        manager.stop(
            candidacy.lost().isDone()
                ? Cancellation.Reason.LEASE_LOST
                : Cancellation.Reason.SHUTDOWN);
      }
      if (!closing.isDone()) {
        standDown(candidacy);
      }
      // On a shutdown the Lease is still being renewed here, so no other replica starts meanwhile.
      if (!manager.awaitStopped(GRACE)) {
        LOG.warn("Some passes ignore their cancellation and are left running");
      }
    } finally {
      manager.end();
    }
  }

  private void lead(CompletableFuture<?> won, CompletableFuture<?> end) {
    if (!reached(won, end)) {
      return;
    }
    phase = Phase.FILLING;
    if (reached(manager.fill(), end)) {
      manager.begin();
      phase = Phase.WORKING;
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
    while (!closing.isDone() && !manager.awaitStopped(Duration.ofSeconds(1))) {
      LOG.debug("Waiting for cancelled passes");
    }
  }

  private static boolean reached(CompletableFuture<?> goal, CompletableFuture<?> end) {
    CompletableFuture.anyOf(goal, end).join();
    return !end.isDone();
  }
}

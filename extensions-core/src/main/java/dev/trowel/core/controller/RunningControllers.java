package dev.trowel.core.controller;

import dev.trowel.core.internal.runtime.Supervisor;
import java.util.List;

/** Controllers that were started together. Thread-safe. */
public final class RunningControllers implements AutoCloseable {
  private final Supervisor supervisor;

  RunningControllers(Supervisor supervisor) {
    this.supervisor = supervisor;
  }

  /**
   * For the host's liveness probe: false once the controllers have stopped, and while they cannot
   * reach their Lease or watch.
   */
  public boolean isHealthy() {
    return supervisor.isHealthy();
  }

  /** The reasons why {@link #isHealthy} is false, for a person to read; empty if it is true. */
  public List<String> whyUnhealthy() {
    return supervisor.whyUnhealthy();
  }

  /**
   * For the host's readiness probe: true once the caches are filled, and for a replica that stands
   * by.
   */
  public boolean isReady() {
    return supervisor.isReady();
  }

  /** The reasons why {@link #isReady} is false, for a person to read; empty if it is true. */
  public List<String> whyNotReady() {
    return supervisor.whyNotReady();
  }

  /** Whether this replica is the leader. Without leader election, it leads until it is closed. */
  public boolean isLeader() {
    return supervisor.isLeader();
  }

  /**
   * Brings the gauges that controllers compute up to date in the registry. This happens every five
   * seconds anyway; call it before a scrape that must be exact.
   */
  public void updateGauges() {
    supervisor.updateGauges();
  }

  /**
   * Cancels the running reconciles and waits for them, at most for the {@linkplain
   * Controllers.Builder#shutdownTimeout shutdown timeout}. If all have ended, the Lease is released
   * so that another replica takes over at once. The next leader resumes the unfinished work.
   */
  @Override
  public void close() {
    supervisor.close();
  }
}

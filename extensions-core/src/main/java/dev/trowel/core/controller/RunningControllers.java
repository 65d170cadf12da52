package dev.trowel.core.controller;

import dev.trowel.core.internal.runtime.Supervisor;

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

  /**
   * For the host's readiness probe: true once the caches are filled, and for a replica that stands
   * by.
   */
  public boolean isReady() {
    return supervisor.isReady();
  }

  /**
   * Whether this replica is the one that works. Without leader election it is, until it is closed.
   */
  public boolean isLeader() {
    return supervisor.isLeader();
  }

  /**
   * Cancels the running passes and waits up to 30 seconds for them. The next start resumes their
   * work.
   */
  @Override
  public void close() {
    supervisor.close();
  }
}

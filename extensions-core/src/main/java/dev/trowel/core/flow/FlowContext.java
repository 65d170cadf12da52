package dev.trowel.core.flow;

import java.util.concurrent.Executor;

/**
 * Gives a {@link Flow} its threads, and receives its progress. An actuator's {@code Context}
 * implements this interface.
 */
public interface FlowContext {
  /** Runs the steps. The executor must start each step at once on a thread of its own. */
  Executor executor();

  /** Reports how far the work has come, from 0 to 100. */
  void progress(int percent, String description);
}

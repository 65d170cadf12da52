package dev.trowel.core.flow;

import java.util.concurrent.Executor;

/** What a flow runs on. An actuator's {@code Context} is one. */
public interface FlowContext {
  /** Runs the steps. It must start each at once on a thread of its own. */
  Executor executor();

  /** Hears how far the work has come, from 0 to 100. */
  void progress(int percent, String description);
}

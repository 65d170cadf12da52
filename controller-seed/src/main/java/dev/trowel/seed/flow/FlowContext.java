package dev.trowel.seed.flow;

import java.util.concurrent.Executor;

/** What a flow runs on. Trowel implements this interface. */
public interface FlowContext {
  /** Runs tasks, each on a thread of its own. */
  Executor executor();

  /** Hears how far the work has come, from 0 to 100. */
  void progress(int percent, String description);
}

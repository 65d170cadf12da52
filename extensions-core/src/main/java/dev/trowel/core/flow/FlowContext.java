package dev.trowel.core.flow;

import java.util.concurrent.Executor;

/** What a flow runs on. An actuator's {@code Context} is one. */
public interface FlowContext {
  /** Runs the steps. Trowel gives each a thread of its own; by default they run one by one. */
  default Executor executor() {
    return Runnable::run;
  }

  /** Hears how far the work has come, from 0 to 100. */
  default void progress(int percent, String description) {}
}

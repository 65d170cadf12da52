package dev.trowel.core.flow;

import dev.trowel.core.reconcile.Tasks;
import java.util.concurrent.Executor;

/** What a flow runs on. An actuator's {@code Context} is one. */
public interface FlowContext {
  /** Runs the steps. It must start each at once on a thread of its own, as the default does. */
  default Executor executor() {
    return step -> Tasks.threads("flow").newThread(step).start();
  }

  /** Hears how far the work has come, from 0 to 100. */
  default void progress(int percent, String description) {}
}

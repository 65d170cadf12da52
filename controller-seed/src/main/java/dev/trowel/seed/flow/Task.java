package dev.trowel.seed.flow;

import java.time.Duration;
import java.util.function.Function;

/**
 * One step of a flow. It is cancelled by an interrupt.
 *
 * @deprecated use {@link dev.trowel.core.flow.Task}
 */
@Deprecated
@FunctionalInterface
public interface Task {
  /** Does the work. */
  void run(FlowContext context) throws Exception;

  /** Runs tasks one after another, up to the first that fails. */
  static Task sequence(Task... tasks) {
    return dev.trowel.core.flow.Task.sequence(Flow.adaptAll(tasks))::run;
  }

  /** Runs tasks at once, and fails with all of their errors. */
  static Task parallel(Task... tasks) {
    return dev.trowel.core.flow.Task.parallel(Flow.adaptAll(tasks))::run;
  }

  /** Interrupts this task at a limit, waits for it to end, and fails. */
  default Task timeout(Duration limit) {
    return Flow.adapt(this).timeout(limit)::run;
  }

  /** Repeats this task after each failure until a limit has passed. */
  default Task retry(Duration pause, Duration limit) {
    return Flow.adapt(this).retry(pause, limit)::run;
  }

  /** If this task fails, runs the task that a function makes of the failure. */
  default Task recover(Function<Exception, Task> recovery) {
    return Flow.adapt(this).recover(recovery.andThen(Flow::adapt))::run;
  }
}

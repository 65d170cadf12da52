package dev.trowel.seed.flow;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A named graph of tasks.
 *
 * @deprecated use {@link dev.trowel.core.flow.Flow}
 */
@Deprecated
public final class Flow {
  private final dev.trowel.core.flow.Flow target;

  private Flow(dev.trowel.core.flow.Flow target) {
    this.target = target;
  }

  /** Starts a flow's description. */
  public static Builder named(String name) {
    return new Builder(name);
  }

  /** The flow that undoes this one: each step waits for all that depended on it. */
  public Flow reversed(String reversedName, Function<String, Optional<Task>> undo) {
    return new Flow(target.reversed(reversedName, step -> undo.apply(step).map(Flow::adapt)));
  }

  /** Runs the flow and reports its progress. */
  public void run(FlowContext context) throws InterruptedException {
    target.run(context);
  }

  /** The cast holds, because the core hands each task the very context that it was run with. */
  static dev.trowel.core.flow.Task adapt(Task task) {
    requireNonNull(task, "task");
    return context -> task.run((FlowContext) context);
  }

  static dev.trowel.core.flow.Task[] adaptAll(Task[] tasks) {
    return Stream.of(tasks).map(Flow::adapt).toArray(dev.trowel.core.flow.Task[]::new);
  }

  /**
   * Collects tasks.
   *
   * @deprecated use {@link dev.trowel.core.flow.Flow.Builder}
   */
  @Deprecated
  public static final class Builder {
    private final dev.trowel.core.flow.Flow.Builder target;

    private Builder(String name) {
      target = dev.trowel.core.flow.Flow.named(name);
    }

    /** Adds a task under a new name. */
    @CanIgnoreReturnValue
    public Builder add(String step, Task task, String... dependencies) {
      target.add(step, adapt(task), dependencies);
      return this;
    }

    /** Adds a step that does not run, and keeps its place in the order. */
    @CanIgnoreReturnValue
    public Builder skip(String step, String... dependencies) {
      target.skip(step, dependencies);
      return this;
    }

    /** How many tasks run at once. The default is 8. */
    @CanIgnoreReturnValue
    public Builder atOnce(int count) {
      target.atOnce(count);
      return this;
    }

    /** The flow. */
    public Flow build() {
      return new Flow(target.build());
    }
  }
}

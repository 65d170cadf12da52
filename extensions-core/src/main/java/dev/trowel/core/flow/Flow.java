package dev.trowel.core.flow;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import com.google.common.graph.Graph;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.ImmutableGraph;
import com.google.common.graph.MutableGraph;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.error.Failure;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Runs tasks side by side, in the order of their dependencies. A task starts when all tasks that it
 * depends on have succeeded. A failure stops only the tasks that depend on the failed one.
 * Immutable.
 */
public final class Flow {
  private final String name;

  /** An edge leads from a task to one that waits for it. */
  private final ImmutableGraph<String> graph;

  /** Without the skipped ones. */
  private final Map<String, Task> tasks;

  private final int limit;

  private Flow(String name, Graph<String> graph, Map<String, Task> tasks, int limit) {
    this.name = name;
    this.graph = ImmutableGraph.copyOf(graph);
    this.tasks = Map.copyOf(tasks);
    this.limit = limit;
  }

  /** A builder for a flow. The name appears in the reports of progress. */
  public static Builder named(String name) {
    return new Builder(name);
  }

  /**
   * The flow that undoes this one: each step waits for all steps that depended on it.
   *
   * @param undo the task for each step's name; empty to skip the step
   */
  public Flow reversed(String reversedName, Function<String, Optional<Task>> undo) {
    Map<String, Task> undoing = new HashMap<>();
    graph.nodes().forEach(step -> undo.apply(step).ifPresent(task -> undoing.put(step, task)));
    return new Flow(reversedName, Graphs.transpose(graph), undoing, limit);
  }

  /**
   * Runs the flow and reports its progress.
   *
   * @throws ExtensionException with the errors of all failed tasks, sorted by name
   * @throws InterruptedException after an interrupt, once the running tasks have ended. No task
   *     starts after the interrupt.
   */
  public void run(FlowContext context) throws InterruptedException {

    Set<String> passed = new HashSet<>();
    Map<String, Job> running = new TreeMap<>();
    Map<String, Throwable> failures = new TreeMap<>();
    BlockingQueue<Job> ended = new LinkedBlockingQueue<>();
    try {
      while (true) {
        if (Thread.interrupted()) {
          throw new InterruptedException("the flow " + name + " was cancelled");
        }
        for (String step :
            ready(passed, Sets.union(running.keySet(), failures.keySet())).stream()
                .limit(limit - running.size())
                .toList()) {
          running.put(step, Job.start(step, requireNonNull(tasks.get(step)), context, ended));
        }
        report(context, Sets.intersection(passed, tasks.keySet()).size(), running.keySet());
        if (running.isEmpty()) {
          break;
        }
        Job job = ended.take();
        running.remove(job.name);
        job.failure()
            .ifPresentOrElse(
                failure -> failures.put(job.name, failure), () -> passed.add(job.name));
      }
    } finally {
      running.values().forEach(Job::interrupt);
      running.values().forEach(Job::interruptAndAwait);
    }
    if (!failures.isEmpty()) {
      StringJoiner message = new StringJoiner("; ");
      failures.forEach(
          (step, cause) ->
              message.add("task \"%s\" failed: %s".formatted(step, Failure.messageOf(cause))));
      ExtensionException all = new ExtensionException(message.toString());
      failures.values().forEach(all::addSuppressed);
      throw all;
    }
  }

  /** The tasks that can start. A skipped step counts as done once its dependencies are done. */
  private List<String> ready(Set<String> passed, Set<String> started) {
    while (true) {
      List<String> next =
          graph.nodes().stream()
              .filter(
                  step ->
                      !passed.contains(step)
                          && !started.contains(step)
                          && passed.containsAll(graph.predecessors(step)))
              .toList();
      if (!passed.addAll(next.stream().filter(step -> !tasks.containsKey(step)).toList())) {
        return next;
      }
    }
  }

  private void report(FlowContext context, int succeeded, Set<String> running) {
    int percent = tasks.isEmpty() ? 100 : 100 * succeeded / tasks.size();
    if (percent == 100 || !running.isEmpty()) {
      context.progress(
          percent,
          percent == 0
              ? "Starting " + name
              : percent == 100 ? name + " finished" : String.join(", ", running));
    }
  }

  /**
   * Collects tasks. A task can depend only on earlier ones, so no cycle can be built. Not
   * thread-safe.
   */
  public static final class Builder {
    private final String name;
    private final MutableGraph<String> graph = GraphBuilder.directed().build();
    private final Map<String, Task> tasks = new HashMap<>();
    private int limit = 8;

    private Builder(String name) {
      this.name = requireNonNull(name, "name");
    }

    /** Adds a task under a new name. */
    @CanIgnoreReturnValue
    public Builder add(String step, Task task, String... dependencies) {
      skip(step, dependencies);
      tasks.put(step, requireNonNull(task, "task"));
      return this;
    }

    /** Adds a step that does not run, and keeps its place in the order. */
    @CanIgnoreReturnValue
    public Builder skip(String step, String... dependencies) {
      for (String dependency : dependencies) {
        checkArgument(
            graph.nodes().contains(dependency),
            "the task \"%s\" depends on \"%s\", which does not come before it",
            step,
            dependency);
      }
      checkArgument(graph.addNode(step), "there are two tasks named \"%s\"", step);
      Stream.of(dependencies).forEach(dependency -> graph.putEdge(dependency, step));
      return this;
    }

    /** How many tasks run at once. The default is 8. */
    @CanIgnoreReturnValue
    public Builder atOnce(int count) {
      checkArgument(count > 0, "the number of tasks at once must be positive, but is %s", count);
      limit = count;
      return this;
    }

    /** Builds the flow. */
    public Flow build() {
      return new Flow(name, graph, tasks, limit);
    }
  }
}

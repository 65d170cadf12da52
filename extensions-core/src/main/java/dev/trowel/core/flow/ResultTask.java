package dev.trowel.core.flow;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A task that keeps its result, such as an id that a cloud has assigned, for the steps that depend
 * on it and for the code after the flow. Make a new one for each run. Thread-safe.
 *
 * @param <T> the result
 */
public final class ResultTask<T> implements Task {
  private final Callable<T> work;
  private volatile @Nullable T result;

  private ResultTask(Callable<T> work) {
    this.work = requireNonNull(work, "work");
  }

  /** A task whose work must not return null. */
  public static <T> ResultTask<T> of(Callable<T> work) {
    return new ResultTask<>(work);
  }

  @Override
  public void run(FlowContext context) throws Exception {
    result = requireNonNull(work.call(), "the task's result");
  }

  /**
   * The value that the work returned.
   *
   * @throws IllegalStateException if the task has not succeeded yet
   */
  public T result() {
    T known = result;
    if (known == null) {
      throw new IllegalStateException(
          "a step's result was read too early; make the reader depend on that step");
    }
    return known;
  }
}

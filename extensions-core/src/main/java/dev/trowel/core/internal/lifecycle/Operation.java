package dev.trowel.core.internal.lifecycle;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Writer;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.ResultField;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A running reconcile, as a kind's {@link Hooks} see it. */
public final class Operation<R extends ExtensionResource<?, ?>> {
  private final Verb verb;
  private final Writer<R> writer;
  private final StatusWrites<R> status;
  private final ReconcileContext<R> context;
  private @Nullable Duration repeat;

  Operation(Verb verb, Writer<R> writer, StatusWrites<R> status, ReconcileContext<R> context) {
    this.verb = verb;
    this.writer = writer;
    this.status = status;
    this.context = context;
  }

  ReconcileContext<R> context() {
    return context;
  }

  Optional<Duration> repeatDelay() {
    return Optional.ofNullable(repeat);
  }

  /** The newest known version. */
  public R resource() {
    return writer.current();
  }

  public Verb verb() {
    return verb;
  }

  /** The seed. */
  public ApiClient api() {
    return context.seed();
  }

  /** Writes to the object at once. */
  public Writer<R> writer() {
    return writer;
  }

  /** What the actuator has set. */
  public <T> Optional<T> result(ResultField<T> field) {
    return context.result(field);
  }

  /** Runs work whose failure ends the reconcile, with an error in the status. */
  public void attempt(String errorPrefix, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      throw new HookFailure(errorPrefix, e);
    }
  }

  /** Sets a status field in the patch with the outcome. */
  public void report(String field, Object value) {
    status.results.put(field, Json.tree(value));
  }

  /** Sets a condition in the patch with the outcome. */
  public void report(Condition condition) {
    status.conditions.add(condition);
  }

  /** Has the same operation run again after its success. */
  public void repeatAfter(Duration delay) {
    repeat = delay;
  }
}

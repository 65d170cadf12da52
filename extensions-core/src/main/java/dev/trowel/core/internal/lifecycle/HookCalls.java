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

/** Carries out what a kind's {@link Hooks} ask for during one pass. */
final class HookCalls<R extends ExtensionResource<?, ?>> implements Operation<R> {
  private final Verb verb;
  private final Writer<R> writer;
  private final StatusWrites<R> status;
  private final ReconcileContext<R> context;
  private @Nullable Duration repeat;

  HookCalls(Verb verb, Writer<R> writer, StatusWrites<R> status, ReconcileContext<R> context) {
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

  @Override
  public R resource() {
    return writer.current();
  }

  @Override
  public Verb verb() {
    return verb;
  }

  @Override
  public ApiClient api() {
    return context.seed();
  }

  @Override
  public Writer<R> writer() {
    return writer;
  }

  @Override
  public <T> Optional<T> result(ResultField<T> field) {
    return context.result(field);
  }

  @Override
  public void attempt(String errorPrefix, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      throw new HookFailure(errorPrefix, e);
    }
  }

  @Override
  public void report(String field, Object value) {
    status.results.put(field, Json.tree(value));
  }

  @Override
  public void report(Condition condition) {
    status.conditions.add(condition);
  }

  @Override
  public void repeatAfter(Duration delay) {
    repeat = delay;
  }
}

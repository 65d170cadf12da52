package dev.trowel.core.controller;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.reconcile.QueueOptions;
import java.time.Clock;
import java.time.Duration;

/**
 * The options that every controller has. Each builder's Javadoc gives its defaults. Where the
 * runner has a flag for an option, a flag that is given wins. Not thread-safe.
 *
 * @param <B> the subclass itself
 */
public abstract class ControllerBuilder<B extends ControllerBuilder<B>> {
  private QueueOptions options;
  private Clock clock = Clock.systemUTC();

  /** Starts from a controller's own defaults. */
  protected ControllerBuilder(QueueOptions defaults) {
    this.options = defaults;
  }

  /** The name in flags, logs and metrics. Two controllers in one process need two names. */
  @CanIgnoreReturnValue
  public B name(String name) {
    return change(options.withName(name));
  }

  /** The number of worker slots, which is how many objects are reconciled at once. */
  @CanIgnoreReturnValue
  public B workers(int workers) {
    return change(options.withWorkers(workers));
  }

  /** How long one reconcile may run before it is cancelled. */
  @CanIgnoreReturnValue
  public B timeLimit(Duration limit) {
    return change(options.withTimeLimit(limit));
  }

  /** The delay after a failure, which doubles up to a ceiling. */
  @CanIgnoreReturnValue
  public B backoff(Duration initial, Duration ceiling) {
    return change(options.withBackoff(initial, ceiling));
  }

  /** The source of the times that the controller writes and decides by. */
  @CanIgnoreReturnValue
  public B clock(Clock source) {
    clock = requireNonNull(source, "clock");
    return change(options);
  }

  /** Builds the controller. Later changes to this builder do not affect it. */
  public abstract Controller build();

  /** The options as they are set now. */
  protected final QueueOptions options() {
    return options;
  }

  /** The clock as it is set now. */
  protected final Clock clock() {
    return clock;
  }

  @SuppressWarnings("unchecked") // By the contract of the type parameter.
  private B change(QueueOptions changed) {
    options = changed;
    return (B) this;
  }
}

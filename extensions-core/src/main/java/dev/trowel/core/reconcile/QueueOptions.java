package dev.trowel.core.reconcile;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.core.internal.shared.options.Copyable;
import dev.trowel.core.internal.shared.time.Durations;
import java.time.Duration;

/**
 * The name, the worker slots, the time limit and the back-off of one {@link WorkQueue}. Immutable.
 */
@CheckReturnValue
public final class QueueOptions extends Copyable<QueueOptions> {
  private String name = "";
  private int workers = 5;
  private Duration timeLimit = Duration.ofMinutes(3);
  private Duration firstBackoff = Duration.ofMillis(5);
  private Duration longestBackoff = Duration.ofSeconds(1000);

  private QueueOptions() {}

  /** Five workers, a time limit of 3 minutes, and a back-off from 5 ms up to 1000 s. */
  public static QueueOptions named(String name) {
    return new QueueOptions().withName(name);
  }

  /** A copy with another name. */
  public QueueOptions withName(String other) {
    checkArgument(
        other.matches("[a-z][a-z0-9_-]*"),
        "\"%s\" cannot be part of a flag; use lower-case letters, digits, - and _",
        other);
    return copyWith(copy -> copy.name = other);
  }

  /** A copy with this many worker slots. */
  public QueueOptions withWorkers(int count) {
    checkArgument(count > 0, "the number of workers must be positive, but is %s", count);
    return copyWith(copy -> copy.workers = count);
  }

  /** A copy that cancels a reconcile after this time. */
  public QueueOptions withTimeLimit(Duration limit) {
    return copyWith(copy -> copy.timeLimit = Durations.requirePositive("the time limit", limit));
  }

  /** A copy whose delay after a failure doubles from one value up to another. */
  public QueueOptions withBackoff(Duration initial, Duration ceiling) {
    Durations.requirePositive("the first back-off", initial);
    checkArgument(
        ceiling.compareTo(initial) >= 0,
        "the longest back-off %s is below the first, %s",
        ceiling,
        initial);
    return copyWith(
        copy -> {
          copy.firstBackoff = initial;
          copy.longestBackoff = ceiling;
        });
  }

  /** The name in flags, logs and metrics. */
  public String name() {
    return name;
  }

  /** The number of worker slots, which is how many reconciles run at once. */
  public int workers() {
    return workers;
  }

  /** How long one reconcile may run. */
  public Duration timeLimit() {
    return timeLimit;
  }

  /** The delay after this many failures in a row, from one. Retries never run out. */
  public Duration backoffAfter(int failures) {
    Duration delay = firstBackoff;
    for (int i = 1; i < failures && delay.compareTo(longestBackoff) < 0; i++) {
      delay = delay.multipliedBy(2);
    }
    return Comparators.min(delay, longestBackoff);
  }
}

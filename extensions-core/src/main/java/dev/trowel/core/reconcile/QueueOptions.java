package dev.trowel.core.reconcile;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Comparators;
import dev.trowel.core.internal.shared.time.Durations;
import java.time.Duration;

/** How the passes of one {@link WorkQueue} run. Immutable. */
public final class QueueOptions {
  private final String name;
  private final int workers;
  private final Duration timeLimit;
  private final Duration firstBackoff;
  private final Duration longestBackoff;

  private QueueOptions(
      String name,
      int workers,
      Duration timeLimit,
      Duration firstBackoff,
      Duration longestBackoff) {
    checkArgument(
        name.matches("[a-z][a-z0-9_-]*"),
        "\"%s\" cannot be part of a flag; use lower-case letters, digits, - and _",
        name);
    checkArgument(workers > 0, "the number of workers must be positive, but is %s", workers);
    this.name = name;
    this.workers = workers;
    this.timeLimit = Durations.requirePositive("the time limit", timeLimit);
    this.firstBackoff = Durations.requirePositive("the first back-off", firstBackoff);
    checkArgument(
        longestBackoff.compareTo(firstBackoff) >= 0,
        "the longest back-off %s is below the first, %s",
        longestBackoff,
        firstBackoff);
    this.longestBackoff = longestBackoff;
  }

  /** Five workers, a time limit of 3 minutes, and a back-off from 5 ms up to 1000 s. */
  public static QueueOptions named(String name) {
    return new QueueOptions(
        name, 5, Duration.ofMinutes(3), Duration.ofMillis(5), Duration.ofSeconds(1000));
  }

  /** A copy with another name. */
  public QueueOptions withName(String other) {
    return new QueueOptions(other, workers, timeLimit, firstBackoff, longestBackoff);
  }

  /** A copy that runs this many passes at once. */
  public QueueOptions withWorkers(int count) {
    return new QueueOptions(name, count, timeLimit, firstBackoff, longestBackoff);
  }

  /** A copy that cancels a pass after this time. */
  public QueueOptions withTimeLimit(Duration limit) {
    return new QueueOptions(name, workers, limit, firstBackoff, longestBackoff);
  }

  /** A copy whose delay after a failure doubles from one value up to another. */
  public QueueOptions withBackoff(Duration initial, Duration ceiling) {
    return new QueueOptions(name, workers, timeLimit, initial, ceiling);
  }

  /** The name in flags, logs and metrics. */
  public String name() {
    return name;
  }

  /** How many passes run at once. */
  public int workers() {
    return workers;
  }

  /** How long one pass may run. */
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

package dev.trowel.core.internal.runtime;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trowel.core.internal.failure.Loggable;
import dev.trowel.core.internal.time.GoDurations;
import dev.trowel.core.resource.ObjectKey;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/**
 * One controller's queue and workers. Events add keys; the outcome of a pass decides the next one.
 */
public final class Loop {
  private static final Logger LOG = LoggerFactory.getLogger(Loop.class);

  /** How a loop runs its passes. */
  public record Settings(String name, int workers, Duration timeLimit, Backoff backoff) {
    /** Returns a name that a user gave, or refuses it. */
    public static String checkedName(String name) {
      checkArgument(
          name.matches("[a-z][a-z0-9_-]*"),
          "\"%s\" cannot be part of a flag; use lower-case letters, digits, - and _",
          name);
      return name;
    }

    /** Returns a number of workers that a user gave, or refuses it. */
    public static int checkedWorkers(int workers) {
      checkArgument(workers > 0, "the number of workers must be positive, but is %s", workers);
      return workers;
    }
  }

  private final Settings settings;
  private final Reconciler reconciler;
  private final Tasks tasks;
  private final WorkQueue queue;
  private final Map<ObjectKey, Integer> failures = new ConcurrentHashMap<>();
  private final Set<Cancellation> passes = new HashSet<>();
  private final List<Thread> workers = new CopyOnWriteArrayList<>();
  private volatile LoopMetrics metrics = LoopMetrics.NONE;
  private Cancellation.@Nullable Reason stopped;

  Loop(Settings settings, Reconciler reconciler, Tasks tasks) {
    this.settings = settings;
    this.reconciler = reconciler;
    this.tasks = tasks;
    this.queue = new WorkQueue(tasks, () -> metrics);
  }

  /** Asks for a pass as soon as a worker is free, overriding any pending delay. */
  public void add(ObjectKey key) {
    queue.add(key);
  }

  /** Asks for a pass after a delay, in place of any pending one. */
  public void addAfter(ObjectKey key, Duration delay) {
    queue.addAfter(key, delay);
  }

  /** The settings in force. */
  public Settings settings() {
    return settings;
  }

  /** How many keys wait for a worker. */
  public int depth() {
    return queue.depth();
  }

  /** How long each running pass has run. */
  public List<Duration> runningFor() {
    return queue.runningFor();
  }

  void reportTo(LoopMetrics listener) {
    metrics = listener;
  }

  void start() {
    ThreadFactory threads = Tasks.threads(settings.name());
    for (int i = 0; i < settings.workers(); i++) {
      Thread worker = threads.newThread(this::work);
      worker.start();
      workers.add(worker);
    }
  }

  /** Whether a worker has ended although nobody stopped it. */
  synchronized boolean hasLostAWorker() {
    return stopped == null && !workers.stream().allMatch(Thread::isAlive);
  }

  /** Starts no further pass, and cancels the running ones. */
  synchronized void stop(Cancellation.Reason why) {
    stopped = why;
    queue.close();
    passes.forEach(pass -> pass.cancel(why, "the controller is stopping"));
  }

  /** Returns whether all workers ended in time. */
  boolean awaitStopped(long deadlineNanos) {
    workers.forEach(
        worker ->
            Uninterruptibles.joinUninterruptibly(
                worker, deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS));
    return workers.stream().noneMatch(Thread::isAlive);
  }

  private void work() {
    while (true) {
      ObjectKey key;
      try {
        key = queue.take();
      } catch (InterruptedException e) {
        continue; // A stray interrupt from a provider's code must not cost a worker.
      }
      if (key == null) {
        return;
      }
      MDC.put("controller", settings.name());
      MDC.put("namespace", key.namespace());
      MDC.put("name", key.name());
      MDC.put("reconcileID", UUID.randomUUID().toString());
      try {
        schedule(key, pass(key));
      } finally {
        MDC.clear();
        queue.done(key);
      }
    }
  }

  private Outcome pass(ObjectKey key) {
    Cancellation cancellation = admit();
    Future<?> limit =
        tasks.after(
            settings.timeLimit(),
            () ->
                cancellation.cancel(
                    Cancellation.Reason.TIME_LIMIT,
                    "cancelled at the time limit of " + GoDurations.format(settings.timeLimit())));
    long start = System.nanoTime();
    Outcome outcome;
    try {
      cancellation.check();
      outcome = reconciler.reconcile(key, cancellation);
    } catch (Throwable e) {
      outcome = new Outcome.Failed(e);
    }
    limit.cancel(false);
    release(cancellation);
    if (cancellation.isAtLeast(Cancellation.Reason.SHUTDOWN)) {
      return new Outcome.Done();
    }
    metrics.finished(
        outcome,
        Duration.ofNanos(System.nanoTime() - start),
        cancellation.isAtLeast(Cancellation.Reason.TIME_LIMIT));
    return outcome;
  }

  private synchronized Cancellation admit() {
    Cancellation cancellation = new Cancellation(tasks);
    if (stopped != null) {
      cancellation.cancel(stopped, "the controller is stopping");
    }
    passes.add(cancellation);
    return cancellation;
  }

  private synchronized void release(Cancellation cancellation) {
    passes.remove(cancellation);
  }

  private void schedule(ObjectKey key, Outcome outcome) {
    if (outcome instanceof Outcome.Done) {
      failures.remove(key);
    } else if (outcome instanceof Outcome.After after) {
      failures.remove(key);
      queue.addAfter(key, after.delay());
    } else {
      Duration delay = settings.backoff().after(failures.merge(key, 1, Integer::sum));
      queue.addAfter(key, delay);
      if (outcome instanceof Outcome.Failed failed) {
        Loggable cause = Loggable.of(failed.cause());
        LOG.error(
            "The pass failed and is repeated in {}: {}",
            GoDurations.format(delay),
            cause.summary(),
            cause);
      }
    }
  }
}

package dev.trowel.core.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.core.reconcile.Tasks;
import dev.trowel.core.reconcile.WorkQueue;
import dev.trowel.core.resource.ObjectKey;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/**
 * One controller's work queue and workers. Events add keys; the outcome of a reconcile decides the
 * next one.
 */
public final class Loop implements WorkQueue {
  private static final Logger LOG = LoggerFactory.getLogger(Loop.class);

  private final QueueOptions settings;
  private final Handler handler;
  private final ApiClient client;
  private final Tasks tasks;
  private final DelayingQueue queue;
  private final Map<ObjectKey, Integer> failures = new ConcurrentHashMap<>();
  private final Map<ObjectKey, RunningReconcile> reconciles = new HashMap<>();
  private final Workers workers;
  private final LateWatches watches;
  private volatile LoopMetrics metrics = LoopMetrics.NONE;
  private RunningReconcile.@Nullable Reason stopped;

  Loop(QueueOptions settings, Handler handler, ApiClient client, Tasks tasks, LateWatches watches) {
    this.settings = settings;
    this.handler = handler;
    this.client = client;
    this.tasks = tasks;
    this.queue = new DelayingQueue(tasks, () -> metrics);
    this.workers = new Workers(settings.name(), settings.workers(), this::serveNext);
    this.watches = watches;
  }

  @Override
  public void add(ObjectKey key) {
    queue.add(key);
  }

  @Override
  public void addAnew(ObjectKey key) {
    failures.remove(key);
    queue.add(key);
    wake(key);
  }

  @Override
  public void addAfter(ObjectKey key, Duration delay) {
    queue.addAfter(key, delay);
  }

  public QueueOptions settings() {
    return settings;
  }

  /** How many keys wait for a worker. */
  public int depth() {
    return queue.depth();
  }

  /** How many reconciles are at work. A reconcile that waits does not count. */
  public int busy() {
    return workers.busy();
  }

  /** How long each running reconcile has run. */
  public List<Duration> runningFor() {
    return queue.runningFor();
  }

  /** The objects that are being reconciled. */
  synchronized List<ObjectKey> running() {
    return List.copyOf(reconciles.keySet());
  }

  void reportTo(LoopMetrics listener) {
    metrics = listener;
  }

  void start() {
    workers.start();
  }

  /** Whether a worker has ended although nobody stopped it. */
  synchronized boolean hasLostAWorker() {
    return stopped == null && !workers.areAllAlive();
  }

  /** Starts no further reconcile, and cancels the running ones. */
  synchronized void stop(RunningReconcile.Reason why) {
    stopped = why;
    queue.close();
    reconciles.values().forEach(running -> running.cancel(why, "the controller is stopping"));
  }

  /** Returns whether all workers ended in time. */
  boolean awaitStopped(long deadlineNanos) {
    return workers.awaitEnded(deadlineNanos);
  }

  private boolean serveNext() {
    ObjectKey key;
    try {
      key = queue.take();
    } catch (InterruptedException e) {
      return true; // A stray interrupt from a provider's code must not cost a worker.
    }
    if (key == null) {
      return false;
    }
    MDC.put("controller", settings.name());
    MDC.put("namespace", key.namespace());
    MDC.put("name", key.name());
    MDC.put("reconcileID", UUID.randomUUID().toString());
    try (Workers.Slot slot = workers.awaitSlot()) {
      schedule(key, reconcile(key, slot));
    } finally {
      MDC.clear();
      queue.done(key);
    }
    return true;
  }

  private Outcome reconcile(ObjectKey key, Workers.Slot slot) {
    RunningReconcile running = admit(key, slot);
    Future<?> limit =
        tasks.after(
            settings.timeLimit(),
            () ->
                running.cancel(
                    RunningReconcile.Reason.TIME_LIMIT,
                    "cancelled at the time limit of " + Durations.format(settings.timeLimit())));
    LOG.debug("{}: The reconcile starts", running);
    long start = System.nanoTime();
    Outcome outcome;
    try {
      running.checkCancelled();
      outcome = requireNonNull(handler.handle(running), "the reconciler returned null");
    } catch (Throwable e) {
      outcome = Outcome.failed(e);
    }
    limit.cancel(false);
    LOG.debug(
        "{}: The reconcile ends after {} ms", running, (System.nanoTime() - start) / 1_000_000);
    release(running);
    running.leaveWatches();
    if (running.isAtLeast(RunningReconcile.Reason.SHUTDOWN)) {
      return Outcome.done();
    }
    metrics.finished(
        outcome,
        Duration.ofNanos(System.nanoTime() - start),
        running.isAtLeast(RunningReconcile.Reason.TIME_LIMIT));
    return outcome;
  }

  private synchronized RunningReconcile admit(ObjectKey key, Workers.Slot slot) {
    RunningReconcile running =
        new RunningReconcile(subject(key), key, client, tasks, slot, watches);
    if (stopped != null) {
      running.cancel(stopped, "the controller is stopping");
    }
    reconciles.put(key, running);
    return running;
  }

  private String subject(ObjectKey key) {
    return settings.name() + " " + key;
  }

  private synchronized void release(RunningReconcile running) {
    reconciles.remove(running.key());
  }

  private synchronized void wake(ObjectKey key) {
    Optional.ofNullable(reconciles.get(key)).ifPresent(RunningReconcile::wake);
  }

  private void schedule(ObjectKey key, Outcome outcome) {
    if (outcome.isDone() || outcome.delay().isPresent()) {
      failures.remove(key);
      outcome.delay().ifPresent(delay -> queue.addAfter(key, delay));
    } else {
      Duration delay = settings.backoffAfter(failures.merge(key, 1, Integer::sum));
      queue.addAfter(key, delay);
      if (outcome.failure().isPresent()) {
        String what = ": The reconcile failed and is repeated in " + Durations.format(delay);
        Failure.log(LOG, subject(key) + what, outcome.failure().get());
      }
    }
  }
}

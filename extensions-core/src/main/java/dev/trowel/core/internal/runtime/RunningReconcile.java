package dev.trowel.core.internal.runtime;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.client.Waits;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.wait.Polling;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The runtime's {@link Pass}. Its waits release its worker slot, and a watch can wake them. */
final class RunningReconcile implements Pass {
  private static final Logger LOG = LoggerFactory.getLogger(RunningReconcile.class);

  /** Why a reconcile is cancelled. A later constant overrides an earlier one. */
  enum Reason {
    /** The reconcile may no longer do its work, but should report that. */
    ABORTED,
    /** It ran too long, and should report that. */
    TIME_LIMIT,
    /** The controller is stopping. The next one resumes the work, so there is nothing to report. */
    SHUTDOWN,
    /** Another replica may be at work already, so nothing more may be written. */
    LEASE_LOST
  }

  private final String subject;
  private final ObjectKey key;
  private final ApiClient client;
  private final Executor callbacks;
  private final Workers.Slot slot;
  private final LateWatches watches;

  /** One for each running wait. */
  private final Set<Semaphore> alarms = ConcurrentHashMap.newKeySet();

  /** One instance, since the watches know their reader by it. */
  private final Runnable reader = this::wake;

  private final CompletableFuture<String> cancelled = new CompletableFuture<>();
  private volatile @Nullable Reason reason;
  private @Nullable Thread waiting;

  RunningReconcile(
      String subject,
      ObjectKey key,
      ApiClient client,
      Executor callbacks,
      Workers.Slot slot,
      LateWatches watches) {
    this.subject = subject;
    this.key = key;
    this.client = client;
    this.callbacks = callbacks;
    this.slot = slot;
    this.watches = watches;
  }

  /** Interrupts the reconcile if it is inside {@link #interruptibly}. The first message stays. */
  synchronized void cancel(Reason why, String message) {
    if (!isAtLeast(why)) {
      reason = why;
    }
    if (cancelled.complete(message) && waiting != null) {
      waiting.interrupt();
    }
    wake();
  }

  /** Has each running wait look again at once. */
  void wake() {
    alarms.forEach(Semaphore::release);
  }

  /** Call it when the reconcile has ended, or the watches would keep it in memory. */
  void leaveWatches() {
    watches.forget(reader);
  }

  /** Whether the reconcile was cancelled for this reason or an overriding one. */
  boolean isAtLeast(Reason least) {
    Reason why = reason;
    return why != null && why.compareTo(least) >= 0;
  }

  /** Names the controller and the object, for the log. */
  @Override
  public String toString() {
    return subject;
  }

  @Override
  public ObjectKey key() {
    return key;
  }

  @Override
  public ApiClient client() {
    return client.checkedBy(this::checkLease);
  }

  @Override
  public void checkLease() {
    if (isAtLeast(Reason.LEASE_LOST)) {
      throw new CancellationException(
          "nothing was written, because another replica may be the leader by now");
    }
  }

  @Override
  public boolean isCancelled() {
    return cancelled.isDone();
  }

  @Override
  public boolean isStopping() {
    return isAtLeast(Reason.SHUTDOWN);
  }

  @Override
  public void checkCancelled() {
    if (isCancelled()) {
      throw new CancellationException(cancelled.join());
    }
  }

  @Override
  public void cancel(String message) {
    cancel(Reason.ABORTED, message);
  }

  @Override
  public void onCancel(Consumer<String> action) {
    var unused =
        cancelled.thenAcceptAsync(
            message -> {
              try {
                action.accept(message);
              } catch (Throwable e) {
                Failure.log(LOG, subject + ": A cancellation callback failed", e);
              }
            },
            callbacks);
  }

  @Override
  public <E extends Exception> void await(Duration limit, Waits.Check<E> check)
      throws InterruptedException, E {
    Semaphore alarm = new Semaphore(0);
    AtomicBoolean paused = new AtomicBoolean();
    WaitLog log = new WaitLog(subject);
    alarms.add(alarm);
    try {
      Polling.until(
          limit,
          () -> {
            checkCancelled();
            Optional<String> reason = check.reasonNotReady();
            if (reason.isPresent() && !paused.getAndSet(true)) {
              slot.release();
            }
            reason.ifPresent(log::note);
            return reason;
          },
          alarm);
    } finally {
      alarms.remove(alarm);
      if (paused.get()) {
        slot.reacquire(isCancelled());
      }
    }
  }

  @Override
  public <T extends HasMetadata> List<T> watched(Source<T> source, String namespace)
      throws InterruptedException {
    return watches.read(source, namespace, reader);
  }

  @Override
  public <T> T interruptibly(Callable<T> work) throws Exception {
    synchronized (this) {
      checkCancelled();
      waiting = Thread.currentThread();
    }
    T result;
    try {
      result = work.call();
    } catch (Exception e) {
      if (!isCancelled()) {
        throw e;
      }
      CancellationException stopped = new CancellationException(cancelled.join());
      if (!(e instanceof InterruptedException)) {
        stopped.initCause(e);
      }
      throw stopped;
    } finally {
      synchronized (this) {
        waiting = null;
        Thread.interrupted();
      }
    }
    checkCancelled();
    return result;
  }
}

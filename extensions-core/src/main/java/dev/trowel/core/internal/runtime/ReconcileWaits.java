package dev.trowel.core.internal.runtime;

import dev.trowel.core.client.Source;
import dev.trowel.core.client.Waits;
import dev.trowel.core.internal.shared.wait.Polling;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The waits of one reconcile. A wait releases the worker slot, and a change in a watch wakes it.
 * Thread-safe.
 */
final class ReconcileWaits implements AutoCloseable {
  private final Workers.Slot slot;
  private final LateWatches watches;
  private final Set<Semaphore> alarms = ConcurrentHashMap.newKeySet();
  private final Runnable wake;

  ReconcileWaits(Workers.Slot slot, LateWatches watches) {
    this.slot = slot;
    this.watches = watches;
    this.wake = () -> alarms.forEach(Semaphore::release);
  }

  <T extends HasMetadata> List<T> watched(Source<T> source, String namespace)
      throws InterruptedException {
    return watches.read(source, namespace, wake);
  }

  <E extends Exception> void await(RunningReconcile pass, Duration limit, Waits.Check<E> check)
      throws InterruptedException, E {
    Semaphore alarm = new Semaphore(0);
    AtomicBoolean paused = new AtomicBoolean();
    WaitLog log = new WaitLog(pass.toString());
    alarms.add(alarm);
    try {
      Polling.until(
          limit,
          () -> {
            pass.checkCancelled();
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
        slot.reacquire(pass.isCancelled());
      }
    }
  }

  void wake() {
    wake.run();
  }

  @Override
  public void close() {
    watches.forget(wake);
    slot.close();
  }
}

package dev.trowel.core.internal.runtime;

import dev.trowel.core.client.Source;
import dev.trowel.core.client.Waits;
import dev.trowel.core.reconcile.Pass;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** The waits of one pass, which cost it no turn, and which its watches wake. Thread-safe. */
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

  <E extends Exception> void await(Pass pass, Duration limit, Waits.Check<E> check)
      throws InterruptedException, E {
    try (Wait<E> wait = new Wait<>(pass, check)) {
      Waits.until(limit, wait, wait);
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

  private final class Wait<E extends Exception>
      implements Waits.Check<E>, Waits.Pause, AutoCloseable {
    private final Pass pass;
    private final Waits.Check<E> check;
    private final Semaphore alarm = new Semaphore(0);
    private boolean paused;

    Wait(Pass pass, Waits.Check<E> check) {
      this.pass = pass;
      this.check = check;
      alarms.add(alarm);
    }

    @Override
    public Optional<String> reasonNotReady() throws InterruptedException, E {
      pass.checkCancelled();
      alarm.drainPermits(); // Before the look, so that a change during it is not missed.
      return check.reasonNotReady();
    }

    @Override
    public void atMost(Duration length) throws InterruptedException {
      if (!paused) {
        paused = true;
        slot.giveUp();
      }
      boolean unused = alarm.tryAcquire(length.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
      alarms.remove(alarm);
      if (paused) {
        slot.takeBack(pass.isCancelled());
      }
    }
  }
}

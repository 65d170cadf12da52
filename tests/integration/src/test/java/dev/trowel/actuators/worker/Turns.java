package dev.trowel.actuators.worker;

import com.google.common.reflect.Reflection;
import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.kinds.Worker;
import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Lets a test act only while an actuator waits or is not running. No controller can heed an edit
 * that comes between its last read and its write, so this keeps such edits out of a story.
 */
final class Turns implements Actuator<Worker> {
  private final Actuator<Worker> actuator;
  private final Semaphore turn = new Semaphore(1, true);
  private final Semaphore pauses = new Semaphore(0);

  private final Runnable unblock;

  /**
   * @param unblock is run when the actuator keeps its turn, as it does while its Cluster is behind
   */
  Turns(Runnable unblock, Actuator<Worker> actuator) {
    this.unblock = unblock;
    this.actuator = actuator;
  }

  /**
   * Runs a step of the test, and then gives the actuator at most so long to get to its next wait.
   */
  void take(Runnable step, Duration patience) throws InterruptedException {
    while (!turn.tryAcquire(500, TimeUnit.MILLISECONDS)) {
      unblock.run();
    }
    try {
      step.run();
      pauses.drainPermits();
    } finally {
      turn.release();
    }
    boolean unused = pauses.tryAcquire(patience.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void reconcile(Worker worker, Context context) throws Exception {
    turn.acquire();
    try {
      actuator.reconcile(worker, pausingInWaits(context));
    } finally {
      pause();
    }
  }

  @Override
  public void delete(Worker worker, Context context) throws Exception {
    actuator.delete(worker, context);
  }

  private Context pausingInWaits(Context context) {
    return Reflection.newProxy(
        Context.class,
        (proxy, method, arguments) -> {
          boolean waits = method.getName().equals("await");
          if (waits) {
            pause();
          }
          try {
            return method.invoke(context, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          } finally {
            if (waits) {
              turn.acquireUninterruptibly();
            }
          }
        });
  }

  private void pause() {
    pauses.release();
    turn.release();
  }
}

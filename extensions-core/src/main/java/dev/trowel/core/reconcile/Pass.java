package dev.trowel.core.reconcile;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.client.Waits;
import dev.trowel.core.error.WaitTimeoutException;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/**
 * One running reconcile of one object. A reconcile is cancelled at its time limit, on a shutdown,
 * and when this replica loses its leadership. No second reconcile of the object starts until the
 * reconciler has returned. Thread-safe. Trowel implements this interface and may add methods to it.
 */
public interface Pass {
  /** The key of the object that is being reconciled. */
  ObjectKey key();

  /**
   * A client for the controller's cluster. It refuses to write once this replica has lost its
   * leadership.
   */
  ApiClient client();

  /** Whether the reconcile should stop, for any reason. */
  boolean isCancelled();

  /** Whether the controller is stopping. The next leader resumes the work, so report no error. */
  boolean isStopping();

  /** Raises a {@link CancellationException} with the reason, if the reconcile is cancelled. */
  void checkCancelled();

  /**
   * Raises a {@link CancellationException} if this replica has lost its leadership, and must
   * therefore write nothing.
   */
  void checkLease();

  /** Cancels the reconcile, as its time limit would. The first reason stays. */
  void cancel(String reason);

  /** Runs an action on another thread once the reconcile is cancelled, and gives it the reason. */
  void onCancel(Consumer<String> action);

  /**
   * Waits until something is ready, or the reconcile is cancelled. The check returns the reason why
   * it is not ready yet. The check runs at once, after pauses that grow to 5 s, and after each
   * change of an object that was read through {@link #watched}. The reconcile releases its worker
   * slot while it waits.
   *
   * @throws WaitTimeoutException with the last reason, if the limit is reached
   */
  <E extends Exception> void await(Duration limit, Waits.Check<E> check)
      throws InterruptedException, E;

  /**
   * Reads the objects of one namespace from a watch. The watch starts with the first call of this
   * method, and all reconciles share it. The objects may be older than a write that has just
   * returned. While the permission to watch is missing, each call asks the server.
   */
  <T extends HasMetadata> List<T> watched(Source<T> source, String namespace)
      throws InterruptedException;

  /**
   * Runs work that may block. The thread is interrupted on cancellation, and never afterwards.
   *
   * @throws CancellationException if the reconcile was cancelled before the work ended, even if the
   *     work ignored the cancellation. Its cause is the work's exception, unless the work only
   *     threw an {@link InterruptedException}.
   */
  @CanIgnoreReturnValue
  <T> T interruptibly(Callable<T> work) throws Exception;
}

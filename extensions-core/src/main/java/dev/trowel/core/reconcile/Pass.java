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
 * One run of a reconciler for one key. It is cancelled at its time limit, on a shutdown, and when
 * the Lease is lost; its key stays busy until the reconciler returns. Thread-safe. Trowel
 * implements this interface and may add methods to it.
 */
public interface Pass {
  /** The key that this pass is for. */
  ObjectKey key();

  /** The controller's cluster. Once the Lease is lost, this client refuses to write. */
  ApiClient client();

  /** Whether the pass should stop, for any reason. */
  boolean isCancelled();

  /** Whether the controller is stopping. The next one resumes the work, so report no error. */
  boolean isStopping();

  /** Raises a {@link CancellationException} with the reason, if the pass is cancelled. */
  void checkCancelled();

  /**
   * Raises a {@link CancellationException} if the Lease is lost, so that nothing may be written.
   */
  void checkLease();

  /** Cancels the pass, as its time limit would. The first reason stays. */
  void cancel(String reason);

  /** Runs an action on another thread once the pass is cancelled, and gives it the reason. */
  void onCancel(Consumer<String> action);

  /**
   * Waits until the check gives no more reason, or the reconcile is cancelled. It checks at once,
   * after pauses that grow to 5 s, and after each change of what was read through {@link #watched}.
   * Meanwhile the reconcile releases its worker slot.
   *
   * @throws WaitTimeoutException with the last reason, at the limit
   */
  <E extends Exception> void await(Duration limit, Waits.Check<E> check)
      throws InterruptedException, E;

  /**
   * The objects of one namespace, from a watch that starts with the first such call and that all
   * passes share. They may be older than a write that has just returned. While the source may not
   * be watched, each call asks the server.
   */
  <T extends HasMetadata> List<T> watched(Source<T> source, String namespace)
      throws InterruptedException;

  /**
   * Runs work that may block. The thread is interrupted on cancellation, and never afterwards.
   *
   * @throws CancellationException if the pass was cancelled before the work ended, whatever the
   *     work made of that. Its cause is what the work threw, unless that only says "interrupted".
   */
  @CanIgnoreReturnValue
  <T> T interruptibly(Callable<T> work) throws Exception;
}

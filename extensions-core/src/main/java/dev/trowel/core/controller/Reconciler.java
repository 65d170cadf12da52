package dev.trowel.core.controller;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Events;
import dev.trowel.core.client.Waits;
import dev.trowel.core.client.Writer;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.Pass;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.time.Instant;

/**
 * Makes the world match one object of a {@link PlainController}. It must be safe to repeat. Calls
 * for one object never overlap; calls for different objects do.
 *
 * @param <T> the class of the object
 */
@FunctionalInterface
public interface Reconciler<T extends HasMetadata> {
  /**
   * Reconciles one object. If the reconcile is cancelled, the thread is interrupted. An exception
   * is logged, and the reconcile is repeated after the back-off. This method is not called for an
   * object that is gone, so add a finalizer if something must be cleaned up.
   */
  Outcome reconcile(T object, Tools<T> tools) throws Exception;

  /**
   * The clients, caches and writers that one reconcile can use. Trowel implements this interface
   * and may add methods to it.
   */
  interface Tools<T extends HasMetadata> {
    /** Writes to the object. The next reconcile sees these writes, even if the watch lags. */
    Writer<T> writer();

    /** A client for the cluster. It refuses to write once this replica has lost its leadership. */
    ApiClient client();

    /** The cache of the controller's own kind, or of a kind that the controller watches. */
    <W extends HasMetadata> Cache<W> cache(Class<W> type);

    /** The controller's Events. */
    Events events();

    /** The running reconcile, which tells whether it has been cancelled. */
    Pass pass();

    /** The time by the controller's clock. */
    Instant now();

    /** Waits without holding a worker slot; see {@link Pass#await}. */
    default <E extends Exception> void await(Duration limit, Waits.Check<E> check)
        throws InterruptedException, E {
      pass().await(limit, check);
    }
  }
}

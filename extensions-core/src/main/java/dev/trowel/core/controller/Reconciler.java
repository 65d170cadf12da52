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
   * Runs one pass. The thread is interrupted if it is cancelled. An exception is logged, and the
   * pass repeated after the back-off. There is no call for an object that is gone, so add a
   * finalizer if something must be cleaned up.
   */
  Outcome reconcile(T object, Tools<T> tools) throws Exception;

  /** What one call can use. Trowel implements this interface and may add methods to it. */
  interface Tools<T extends HasMetadata> {
    /** Guarded writes to the object. The next pass sees them, even if the watch lags. */
    Writer<T> writer();

    /** The cluster. Once the Lease is lost, this client refuses to write. */
    ApiClient client();

    /** Cached reads of the controller's own kind, or of one that it watches. */
    <W extends HasMetadata> Cache<W> cache(Class<W> type);

    /** The controller's Events. */
    Events events();

    /** The pass, for its cancellation. */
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

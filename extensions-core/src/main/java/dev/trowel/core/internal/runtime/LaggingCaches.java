package dev.trowel.core.internal.runtime;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** Reads from caches that must not be older than the server was when the read began. */
public final class LaggingCaches {
  /** Longer than an {@link Informer} takes to notice a silent watch and list again. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private LaggingCaches() {}

  /**
   * Asks the server for the object's version, and waits until the cache has reached it. That is one
   * small request, however large the object is. Empty if the server has no such object.
   */
  public static <T extends ApiObject> Optional<T> current(
      Pass pass, Cache<T> cache, ResourceKind<T> kind, ObjectKey key) {
    return pass.client()
        .getMetadata(kind, key)
        .map(
            stored ->
                await(
                    pass,
                    kind.kind() + " " + key,
                    () -> cache.get(key).filter(seen -> !Store.isNewer(stored, seen))));
  }

  /**
   * Waits for a watch to deliver something, at the cost of no worker.
   *
   * @throws CancellationException if the thread is interrupted, which it then stays
   */
  @CanIgnoreReturnValue
  public static <T> T await(Pass pass, String what, Supplier<Optional<T>> delivered) {
    AtomicReference<T> found = new AtomicReference<>();
    try {
      pass.await(
          PATIENCE,
          () -> {
            delivered.get().ifPresent(found::set);
            return found.get() != null
                ? Optional.empty()
                : Optional.of("the watch has not delivered the newest version of " + what);
          });
      return requireNonNull(found.get());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the wait for " + what + " was interrupted");
    }
  }
}

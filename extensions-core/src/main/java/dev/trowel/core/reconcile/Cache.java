package dev.trowel.core.reconcile;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The newest known version of each watched object. If the class is mutable, each read is a new
 * copy. Thread-safe. Trowel implements this interface and may add methods to it.
 *
 * @param <T> the class that the objects are read as
 */
public interface Cache<T extends HasMetadata> {
  /** How a cache departs from the usual, in which all work waits for its first list. */
  enum Option {
    /**
     * The start does not depend on it. While its kind has no CRD it is empty. While it may not be
     * watched, each {@link #get} asks the server.
     */
    OPTIONAL,
    /**
     * For large objects: work starts before its first list, which may be a little old. Listeners
     * hear of each object as it arrives.
     */
    IN_BACKGROUND,
    /**
     * For what may never be read: unless another controller needs the same objects, the watch
     * starts with the first {@link #get}. Readiness does not wait for it. It implies the other two.
     */
    ON_DEMAND
  }

  /**
   * Hears of changes, on the watch's thread, so it must not block. Before any pass runs, it hears
   * of every present object as new.
   */
  @FunctionalInterface
  interface Listener<T> {
    /** A new object has no {@code before}, a deleted one no {@code after}. Never both are null. */
    void changed(@Nullable T before, @Nullable T after);
  }

  /** Adds a listener. Call it while the controller is being set up. */
  void listen(Listener<T> listener);

  /**
   * An object, never older than a {@linkplain #remember remembered} version. Until the first list
   * is complete, a miss asks the server.
   */
  Optional<T> get(ObjectKey key);

  /** The keys of all objects. */
  Set<ObjectKey> keys();

  /** The objects of one namespace. */
  List<T> inNamespace(String namespace);

  /**
   * Notes a version that a write has returned, so that the next pass does not see an older one. No
   * listener hears of it. Pass this method to {@link ApiClient#writer(HasMetadata, Consumer)}.
   */
  void remember(ApiObject version);

  /** Runs an action once the first list is complete; at once if it is. It must not block. */
  void whenFilled(Runnable action);

  /**
   * Asks for an object to be fetched ahead of the first list, so that listeners hear of it sooner.
   * It does not block.
   *
   * @return whether the object is still unknown, because the first list has not reached it
   */
  boolean requestAheadOfList(ObjectKey key);
}

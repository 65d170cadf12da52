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
 * Holds the newest known version of each watched object, so that a reconcile can read without a
 * request. If the class is mutable, each read is a new copy. Thread-safe. Trowel implements this
 * interface and may add methods to it.
 *
 * @param <T> the class that the objects are read as
 */
public interface Cache<T extends HasMetadata> {
  /** Changes how a cache starts. Without an option, all work waits for the cache's first list. */
  enum Option {
    /**
     * Start-up does not depend on the cache. While the kind has no CRD, the cache is empty. While
     * the permission to watch is missing, each {@link #get} asks the server.
     */
    OPTIONAL,
    /**
     * For large objects: work starts before the first list, which may be a little old. Listeners
     * hear of each object as it arrives.
     */
    IN_BACKGROUND,
    /**
     * For objects that may never be read: unless another controller needs the same objects, the
     * watch starts with the first {@link #get}. Readiness does not wait for it. This option implies
     * the other two.
     */
    ON_DEMAND
  }

  /**
   * Is told about each change of a cached object. A listener runs on the watch's thread, so it must
   * not block. Before the first reconcile, it is told about every existing object as a new one.
   */
  @FunctionalInterface
  interface Listener<T> {
    /**
     * A new object has no {@code before}, a deleted one no {@code after}. The two are never both
     * null.
     */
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
   * Notes a version that a write has returned, so that the next reconcile does not see an older
   * one. No listener hears of it. Pass this method to {@link ApiClient#writer(HasMetadata,
   * Consumer)}.
   */
  void remember(ApiObject version);

  /**
   * Runs an action once the first list is complete, or at once if the list is complete already. The
   * action must not block.
   */
  void whenFilled(Runnable action);

  /**
   * Asks for an object to be fetched ahead of the first list, so that listeners hear of it sooner.
   * It does not block.
   *
   * @return whether the object is still unknown, because the first list has not reached it
   */
  boolean requestAheadOfList(ObjectKey key);
}

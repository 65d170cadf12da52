package dev.trowel.webhook;

import org.jspecify.annotations.Nullable;

/**
 * Changes a fabric8 object in place. Only what it changes is sent back, so fields that the class
 * lacks survive. For an immutable model, use an {@link Editor}.
 *
 * <p>It sees its own earlier output on updates, so it must be idempotent and keep a stable order.
 * It is called from several threads at once. To refuse the write, throw an {@code
 * ExtensionException} or a checked exception, whose text the writer is shown.
 *
 * @param <T> the class that objects are read as
 */
@FunctionalInterface
public interface Mutator<T> {
  /** Changes the object. On creation, {@code old} is null. */
  void mutate(T object, @Nullable T old) throws Exception;

  /** A mutator that also needs the request's context. */
  @FunctionalInterface
  interface InContext<T> {
    /** Changes the object. On creation, {@code old} is null. */
    void mutate(T object, @Nullable T old, RequestContext context) throws Exception;
  }
}

package dev.trowel.core;

import dev.trowel.core.model.ExtensionResource;
import org.jspecify.annotations.Nullable;

/**
 * Overrules Gardener's choice of the changes that start a reconcile. A filter sees only objects of
 * the controller's types and classes, and also sees the controller's own writes. It must not block.
 *
 * @param <R> the extension kind
 */
@FunctionalInterface
public interface EventFilter<R extends ExtensionResource<?, ?>> {
  /**
   * Whether to start a reconcile.
   *
   * @param before null if the object is new, or the controller has just started
   * @param after the object now
   * @param byDefault what Gardener's rules say
   */
  boolean admits(@Nullable R before, R after, boolean byDefault);
}

package dev.trowel.core;

import dev.trowel.core.model.ExtensionResource;
import org.jspecify.annotations.Nullable;

/**
 * Has the last word on which changes of an object start a pass. It is asked only about objects of
 * the controller's type and classes, and also about the controller's own writes. It must not block.
 *
 * @param <R> the extension kind
 */
@FunctionalInterface
public interface EventFilter<R extends ExtensionResource<?, ?>> {
  /**
   * Whether to start a pass.
   *
   * @param before null if the object is new, or the controller has just started
   * @param after the object now
   * @param byDefault what Gardener's rules say
   */
  boolean admits(@Nullable R before, R after, boolean byDefault);
}

package dev.trowel.webhook;

import io.fabric8.kubernetes.api.model.HasMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Changes an object through a {@link Draft}, which suits Trowel's immutable models and kinds that
 * have no class. The rules of a {@link Mutator} apply.
 *
 * @param <T> the class that objects are read as
 */
@FunctionalInterface
public interface Editor<T extends HasMetadata> {
  /** Changes the draft. On creation, {@code old} is null. */
  void edit(Draft<T> draft, @Nullable T old, RequestContext context) throws Exception;
}

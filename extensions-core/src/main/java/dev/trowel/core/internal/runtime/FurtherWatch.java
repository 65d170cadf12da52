package dev.trowel.core.internal.runtime;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.Source;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Collection;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Objects of another kind, and the keys of a controller's own that each of them concerns. */
public record FurtherWatch<T extends HasMetadata>(
    Source<T> source, Function<T, ? extends Collection<ObjectKey>> mapper) {
  /** Hands over the keys that each change concerns, before it and after it. */
  @CanIgnoreReturnValue
  public Cache<T> listen(Setup setup, Consumer<ObjectKey> concerned) {
    Cache<T> cache = setup.cache(source);
    cache.listen(
        (before, after) ->
            Stream.of(before, after)
                .filter(Objects::nonNull)
                .flatMap(version -> mapper.apply(version).stream())
                .distinct()
                .forEach(concerned));
    return cache;
  }
}

package dev.trowel.core.internal.runtime;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.Source;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Objects of another kind, and the keys of a controller's own that each of them concerns.
 *
 * @param counts the changes that matter, from the version before and the one after
 */
public record FurtherWatch<T extends HasMetadata>(
    Source<T> source,
    Function<T, ? extends Collection<ObjectKey>> mapper,
    BiPredicate<@Nullable T, @Nullable T> counts,
    List<Cache.Option> options) {
  /** A watch that the start depends on, and for which every change matters. */
  public FurtherWatch(Source<T> source, Function<T, ? extends Collection<ObjectKey>> mapper) {
    this(source, mapper, (before, after) -> true, List.of());
  }

  /** Hands over the keys that each change concerns, before it and after it. */
  @CanIgnoreReturnValue
  public Cache<T> listen(Setup setup, Consumer<ObjectKey> concerned) {
    Cache<T> cache = setup.cache(source, options.toArray(Cache.Option[]::new));
    cache.listen(
        (before, after) ->
            Stream.of(before, after)
                .filter(Objects::nonNull)
                .filter(version -> counts.test(before, after))
                .flatMap(version -> mapper.apply(version).stream())
                .distinct()
                .forEach(concerned));
    return cache;
  }
}

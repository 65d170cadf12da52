package dev.trowel.core.internal.lifecycle;

import static java.util.Objects.requireNonNullElse;

import dev.trowel.core.EventFilter;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Which objects a controller serves, and on which events.
 *
 * @param watches further kinds whose changes start passes
 */
public record Selection<R extends ExtensionResource<?, ?>>(
    Set<String> types,
    Set<ExtensionClass> classes,
    boolean ignoreAnnotation,
    boolean onClusterChange,
    EventFilter<R> filter,
    List<Watch<?>> watches) {

  /** Objects of another kind, and the extension objects that each of them concerns. */
  public record Watch<T extends HasMetadata>(
      Class<T> type, String labelSelector, Function<T, ? extends Collection<ObjectKey>> mapper) {}

  boolean serves(R resource) {
    return types.contains(resource.type()) && classes.contains(resource.extensionClass());
  }

  Selection<R> overriddenBy(ExtensionOverrides flags) {
    return new Selection<>(
        types,
        flags.classesOr(classes),
        requireNonNullElse(flags.ignoreOperationAnnotation(), ignoreAnnotation),
        onClusterChange,
        filter,
        watches);
  }
}

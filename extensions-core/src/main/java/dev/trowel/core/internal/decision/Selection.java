package dev.trowel.core.internal.decision;

import dev.trowel.core.EventFilter;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.ExtensionResource;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which objects a controller serves, and on which events.
 *
 * @param resync null if a success is followed by no further reconcile
 */
public record Selection<R extends ExtensionResource<?, ?>>(
    Set<String> types,
    Set<ExtensionClass> classes,
    boolean ignoreAnnotation,
    boolean onClusterChange,
    @Nullable Duration resync,
    EventFilter<R> filter) {
  public Selection<R> withClasses(Set<ExtensionClass> others) {
    return new Selection<>(types, others, ignoreAnnotation, onClusterChange, resync, filter);
  }

  public Selection<R> withAnnotationIgnored(boolean ignore) {
    return new Selection<>(types, classes, ignore, onClusterChange, resync, filter);
  }
}

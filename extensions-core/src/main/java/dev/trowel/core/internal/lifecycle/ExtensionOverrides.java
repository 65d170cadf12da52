package dev.trowel.core.internal.lifecycle;

import dev.trowel.core.model.ExtensionClass;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a process's flags decide for all of its extension controllers.
 *
 * @param ignoreOperationAnnotation null to leave it to each controller
 * @param classes empty to leave it to each controller
 */
public record ExtensionOverrides(
    @Nullable Boolean ignoreOperationAnnotation, Set<ExtensionClass> classes) {
  /** The classes to serve, given those of a builder. */
  public Set<ExtensionClass> classesOr(Set<ExtensionClass> own) {
    return classes.isEmpty() ? own : classes;
  }
}

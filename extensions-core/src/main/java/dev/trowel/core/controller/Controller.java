package dev.trowel.core.controller;

import dev.trowel.core.internal.runtime.Manager;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;

/**
 * A controller that is configured and not yet running. Get one from a builder, and hand it to
 * {@link Controllers} or to the runner. It is immutable and can be started more than once. Only
 * Trowel implements this interface.
 */
public interface Controller {
  /** The name in flags, logs and metrics, such as {@code infrastructure}. */
  String name();

  /** The custom kinds that it cannot work without. */
  List<Class<? extends HasMetadata>> kinds();

  /** Called by Trowel's runtime; not for use by others. */
  void install(Manager manager);
}

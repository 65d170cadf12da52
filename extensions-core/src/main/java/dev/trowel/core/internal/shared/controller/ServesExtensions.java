package dev.trowel.core.internal.shared.controller;

import dev.trowel.core.controller.Controller;
import dev.trowel.core.model.ExtensionClass;
import java.util.Set;

/** A controller of extension objects, to which the runner's flags for extension objects apply. */
public interface ServesExtensions extends Controller {
  /** A copy that serves these values of {@code spec.class}. */
  ServesExtensions withClasses(Set<ExtensionClass> classes);

  /** A copy that ignores the operation annotation, or does not. By default that changes nothing. */
  default ServesExtensions withOperationAnnotationIgnored(boolean ignore) {
    return this;
  }
}

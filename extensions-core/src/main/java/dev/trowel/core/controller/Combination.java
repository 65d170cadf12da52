package dev.trowel.core.controller;

import dev.trowel.core.internal.ownership.OwnerCheckSettings;
import dev.trowel.core.internal.ownership.Owners;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.reconcile.Setup;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Controllers that are set up together. Those of extension kinds share their owner checks. */
record Combination(String name, List<Controller> parts) implements ServesExtensions {
  @Override
  public List<Class<? extends HasMetadata>> kinds() {
    return parts.stream().flatMap(part -> part.kinds().stream()).distinct().toList();
  }

  @Override
  public void serve(Setup replica) {
    parts.forEach(part -> part.serve(replica));
  }

  @Override
  public ServesExtensions withClasses(Set<ExtensionClass> classes) {
    return changing(part -> part.withClasses(classes));
  }

  @Override
  public ServesExtensions withOperationAnnotationIgnored(boolean ignore) {
    return changing(part -> part.withOperationAnnotationIgnored(ignore));
  }

  @Override
  public void install(Setup term) {
    install(term, Owners.sharedIn(term));
  }

  private void install(Setup term, Function<OwnerCheckSettings, Owners> owners) {
    for (Controller part : parts) {
      if (part instanceof LifecycleController<?> lifecycle) {
        lifecycle.install(term, owners);
      } else if (part instanceof Combination inner) {
        inner.install(term, owners);
      } else {
        part.install(term);
      }
    }
  }

  private Combination changing(UnaryOperator<ServesExtensions> change) {
    return new Combination(
        name,
        parts.stream()
            .map(part -> part instanceof ServesExtensions serving ? change.apply(serving) : part)
            .toList());
  }
}

package dev.trowel.core.controller;

import static com.google.common.base.Preconditions.checkArgument;

import dev.trowel.core.internal.ownership.OwnerCheckSettings;
import dev.trowel.core.internal.ownership.Owners;
import dev.trowel.core.internal.shared.controller.ServesExtensions;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.reconcile.Setup;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Controllers that are set up together. The controllers of extension kinds share their owner
 * checks.
 */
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
  public Combination withClasses(Set<ExtensionClass> classes) {
    return changing(part -> part.withClasses(classes));
  }

  @Override
  public Combination withOperationAnnotationIgnored(boolean ignore) {
    return changing(part -> part.withOperationAnnotationIgnored(ignore));
  }

  @Override
  public void install(Setup setup) {
    Function<OwnerCheckSettings, Owners> owners = Owners.sharedIn(setup);
    for (Controller part : leaves().toList()) {
      if (part instanceof LifecycleController<?> lifecycle) {
        lifecycle.install(setup, owners);

      } else {
        part.install(setup);
      }
    }
  }

  /** The controllers that are no combinations themselves, in their order. */
  Stream<Controller> leaves() {
    return parts.stream()
        .flatMap(part -> part instanceof Combination inner ? inner.leaves() : Stream.of(part));
  }

  /** Refuses two controllers that would both act on one object, and undo each other's status. */
  void requireNoOverlap() {
    Map<String, String> servedBy = new HashMap<>();
    for (Controller part : leaves().toList()) {
      if (part instanceof LifecycleController<?> lifecycle) {
        for (String objects : served(lifecycle)) {
          String other = servedBy.put(objects, part.name());
          checkArgument(
              other == null,
              "the controllers \"%s\" and \"%s\" both serve %s; remove one of them",
              other,
              part.name(),
              objects);
        }
      }
    }
  }

  private static List<String> served(LifecycleController<?> controller) {
    String kind = controller.kind().type().getSimpleName();
    List<String> served = new ArrayList<>();
    for (String type : controller.selection().types()) {
      for (ExtensionClass each : controller.selection().classes()) {
        served.add("%s of type \"%s\" and class \"%s\"".formatted(kind, type, each));
      }
    }
    return served;
  }

  private Combination changing(UnaryOperator<ServesExtensions> change) {
    return new Combination(
        name,
        parts.stream()
            .map(part -> part instanceof ServesExtensions serving ? change.apply(serving) : part)
            .toList());
  }
}

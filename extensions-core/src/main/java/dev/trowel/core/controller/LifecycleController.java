package dev.trowel.core.controller;

import dev.trowel.core.internal.decision.Selection;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.lifecycle.ExtensionKind;
import dev.trowel.core.internal.lifecycle.Lifecycle;
import dev.trowel.core.internal.lifecycle.Provider;
import dev.trowel.core.internal.ownership.OwnerCheckSettings;
import dev.trowel.core.internal.ownership.Owners;
import dev.trowel.core.internal.runtime.FurtherWatch;
import dev.trowel.core.internal.shared.controller.ServesExtensions;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.core.reconcile.Setup;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** The controller of an extension kind. */
record LifecycleController<R extends ExtensionResource<?, ?>>(
    QueueOptions options,
    Provider<R> provider,
    Selection<R> selection,
    List<FurtherWatch<?>> watches)
    implements ServesExtensions, ExtensionKind.Served {
  @Override
  public ExtensionKind<?> kind() {
    return provider.kind();
  }

  @Override
  public String name() {
    return options.name();
  }

  @Override
  public List<Class<? extends HasMetadata>> kinds() {
    return kind().is(Trait.READS_CLUSTER)
        ? List.of(kind().type(), Cluster.class)
        : List.of(kind().type());
  }

  @Override
  public ServesExtensions withClasses(Set<ExtensionClass> classes) {
    return new LifecycleController<>(options, provider, selection.withClasses(classes), watches);
  }

  @Override
  public ServesExtensions withOperationAnnotationIgnored(boolean ignore) {
    return new LifecycleController<>(
        options, provider, selection.withAnnotationIgnored(ignore), watches);
  }

  @Override
  public void install(Setup setup) {
    install(setup, Owners.sharedIn(setup));
  }

  void install(Setup setup, Function<OwnerCheckSettings, Owners> owners) {
    new Lifecycle<>(setup, options.name(), provider, selection, owners).start(options, watches);
  }
}

package dev.trowel.core.internal.lifecycle;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.client.ResourceKind;
import dev.trowel.core.internal.client.Source;
import dev.trowel.core.internal.decision.Trigger;
import dev.trowel.core.internal.runtime.Cache;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns changes of objects, Clusters and watched kinds into triggers. */
final class Admission<R extends ExtensionResource<?, ?>> {
  private static final Logger LOG = LoggerFactory.getLogger(Admission.class);

  private final Selection<R> selection;
  private final String finalizer;
  private final Cache<R> objects;
  private final ClusterUse clusters;
  private final BiConsumer<ObjectKey, Trigger> sink;

  Admission(
      Selection<R> selection,
      String finalizer,
      Cache<R> objects,
      ClusterUse clusters,
      BiConsumer<ObjectKey, Trigger> sink) {
    this.selection = selection;
    this.finalizer = finalizer;
    this.objects = objects;
    this.clusters = clusters;
    this.sink = sink;
  }

  void listen(Manager manager, ExtensionKind<R> kind) {
    objects.listen(this::objectChanged);
    clusters.listen(this::clusterChanged);
    selection.watches().forEach(watch -> listen(manager, watch));
    if (selection.ignoreAnnotation()) {
      kind.watchesWhenIgnoringAnnotation.forEach(watch -> listen(manager, watch));
    }
  }

  private void objectChanged(@Nullable R before, @Nullable R after) {
    if (after != null && selection.serves(after)) {
      admit(
          before,
          after,
          before == null
              ? Trigger.onAdd(after, selection.ignoreAnnotation())
              : Trigger.onUpdate(before, after, finalizer, selection.ignoreAnnotation()));
    }
  }

  /** The cheap tests come first, so that most events never have their Shoot decoded. */
  private void admit(@Nullable R before, R after, Trigger trigger) {
    boolean byDefault = trigger != Trigger.NONE && !clusters.holdsBack(after);
    if (selection.filter().admits(before, after, byDefault)) {
      sink.accept(after.key(), byDefault ? trigger : Trigger.ALWAYS);
    }
  }

  /**
   * Objects that were held back for want of a servable Cluster get no further event of their own.
   */
  private void clusterChanged(@Nullable Cluster before, @Nullable Cluster after) {
    if (after == null) {
      return;
    }
    for (R resource : objects.inNamespace(after.name())) {
      try {
        if (selection.serves(resource)) {
          Trigger trigger =
              selection.onClusterChange() && before != null
                  ? Trigger.ALWAYS
                  : Trigger.onAdd(resource, selection.ignoreAnnotation());
          if (trigger != Trigger.NONE
              && (selection.onClusterChange() || !clusters.isUsable(before))
              && clusters.isUsable(after)) {
            admit(null, resource, trigger);
          }
        }
      } catch (ExtensionException malformed) {
        LOG.error("Ignoring a malformed object: {}", malformed.getMessage());
      }
    }
  }

  private <T extends HasMetadata> void listen(Manager manager, Selection.Watch<T> watch) {
    manager
        .cache(Source.all(ResourceKind.untyped(watch.type())).labelled(watch.labelSelector()))
        .listen(
            (before, after) ->
                Stream.of(before, after)
                    .filter(Objects::nonNull)
                    .flatMap(
                        version ->
                            watch
                                .mapper()
                                .apply(version.toModel(manager.client(), watch.type()))
                                .stream())
                    .distinct()
                    .flatMap(key -> objects.get(key).stream())
                    .filter(selection::serves)
                    .forEach(
                        resource ->
                            clusters.whenListed(
                                () -> {
                                  if (!clusters.holdsBack(resource)) {
                                    sink.accept(resource.key(), Trigger.ALWAYS);
                                  }
                                })));
  }
}

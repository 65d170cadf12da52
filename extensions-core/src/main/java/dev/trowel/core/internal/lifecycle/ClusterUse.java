package dev.trowel.core.internal.lifecycle;

import dev.trowel.core.internal.cluster.Clusters;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.runtime.Cache;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.resource.ApiObject;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the Clusters mean for one kind. A kind that reads none does not have them watched. */
final class ClusterUse {
  private final ExtensionKind<?> kind;
  private final Optional<Clusters> clusters;

  ClusterUse(Manager manager, ExtensionKind<?> kind, Set<ExtensionClass> classes) {
    if (kind.is(Trait.READS_CLUSTER) && !classes.contains(ExtensionClass.GARDEN)) {
      manager.requireKind(Clusters.KIND);
    }
    this.kind = kind;
    this.clusters =
        kind.is(Trait.READS_CLUSTER) ? Optional.of(Clusters.of(manager)) : Optional.empty();
  }

  /** Empty if the object needs none. If it needs one that is missing, that is an exception. */
  Optional<Cluster> of(ApiObject object) {
    return clusters
        .filter(
            all -> !kind.is(Trait.LIVES_OUTSIDE_SHOOTS) || all.isShootNamespace(object.namespace()))
        .map(all -> all.require(object.namespace()));
  }

  /** Whether the object's events wait until its Cluster is {@link #isUsable usable}. */
  boolean holdsBack(ApiObject object) {
    return kind.is(Trait.STOPS_FOR_FAILED_SHOOT)
        && !(kind.is(Trait.ADMITS_GARDEN_NAMESPACE) && object.namespace().equals("garden"))
        && clusters.filter(all -> all.holdsBack(object)).isPresent();
  }

  boolean isUsable(@Nullable Cluster cluster) {
    return kind.is(Trait.STOPS_FOR_FAILED_SHOOT) ? Clusters.isServable(cluster) : cluster != null;
  }

  void listen(Cache.Listener<Cluster> listener) {
    clusters.ifPresent(all -> all.listen(listener));
  }

  void whenListed(Runnable action) {
    clusters.ifPresentOrElse(all -> all.whenListed(action), action);
  }
}

package dev.trowel.core.internal.lifecycle;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.decision.ReconcilePolicy;
import dev.trowel.core.internal.decision.Trigger;
import dev.trowel.core.internal.runtime.FurtherWatch;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.reconcile.WorkQueue;
import dev.trowel.core.resource.ObjectKey;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts each event before the {@link ReconcilePolicy}, and queues what that asks for. */
record Triggers<R extends ExtensionResource<?, ?>>(
    ReconcilePolicy<R> policy,
    Cache<R> objects,
    Optional<ShootNamespaces> shoots,
    WorkQueue queue,
    Set<ObjectKey> forced,
    Clock clock) {
  private static final Logger LOG = LoggerFactory.getLogger(Triggers.class);

  void listen(Setup setup, List<FurtherWatch<?>> watches) {
    objects.listen(this::objectChanged);
    shoots.ifPresent(all -> all.clusters.listen(this::clusterChanged));
    watches.forEach(
        watch -> watch.listen(setup, key -> objects.get(key).ifPresent(this::concerned)));
  }

  private void objectChanged(@Nullable R before, @Nullable R after) {
    if (after == null) {
      return;
    }
    enqueue(after, policy.onChange(before, after, () -> lacksUsableCluster(after)), queue::addAnew);
    if (before == null) {
      policy
          .onRestart(after)
          .ifPresent(
              due -> {
                forced.add(after.key());
                queue.addAfter(after.key(), Duration.between(clock.instant(), due));
              });
    }
  }

  private void clusterChanged(@Nullable Cluster before, @Nullable Cluster after) {
    if (after == null) {
      return;
    }
    for (R resource : objects.inNamespace(after.name())) {
      try {
        enqueue(resource, policy.onClusterChange(resource, before, after), queue::addAnew);
      } catch (ExtensionException malformed) {
        LOG.error("Ignoring a malformed object: {}", malformed.getMessage());
      }
    }
  }

  /** No later event would repeat this one, so it waits until all Clusters are known. */
  private void concerned(R resource) {
    Runnable judge =
        () ->
            enqueue(
                resource,
                policy.onWatched(resource, () -> lacksUsableCluster(resource)),
                queue::add);
    shoots.ifPresentOrElse(all -> all.clusters.whenFilled(judge), judge);
  }

  private boolean lacksUsableCluster(R resource) {
    return shoots.filter(all -> all.lacksUsableCluster(resource)).isPresent();
  }

  private void enqueue(R resource, Trigger trigger, Consumer<ObjectKey> add) {
    if (trigger == Trigger.ALWAYS) {
      forced.add(resource.key());
    }
    if (trigger != Trigger.NONE) {
      add.accept(resource.key());
    }
  }
}

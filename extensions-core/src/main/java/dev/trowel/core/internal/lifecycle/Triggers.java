package dev.trowel.core.internal.lifecycle;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.decision.ReconcilePolicy;
import dev.trowel.core.internal.decision.Trigger;
import dev.trowel.core.internal.runtime.FurtherWatch;
import dev.trowel.core.metadata.Annotations;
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
import java.util.concurrent.atomic.AtomicBoolean;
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
    AtomicBoolean heldBack = new AtomicBoolean();
    Trigger trigger =
        policy.onChange(
            before,
            after,
            () -> {
              heldBack.set(lacksUsableCluster(after));
              return heldBack.get();
            });
    enqueue(after, trigger, before == null ? "it is new" : "it has changed", queue::addAnew);
    if (trigger == Trigger.NONE && !heldBack.get()) { // Holding back has logged its own reason.
      policy
          .whyPassedOver(before, after)
          .ifPresent(reason -> LOG.info("Leaving {} alone, because {}", after, reason));
    }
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
        enqueue(
            resource,
            policy.onClusterChange(resource, before, after),
            "its Cluster has changed",
            queue::addAnew);
      } catch (ExtensionException malformed) {
        LOG.error(
            "Leaving {} alone, because it or its Cluster is malformed: {}",
            resource,
            malformed.getMessage());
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
                "a watched object has changed",
                queue::add);
    shoots.ifPresentOrElse(all -> all.clusters.whenFilled(judge), judge);
  }

  private boolean lacksUsableCluster(R resource) {
    return shoots.filter(all -> all.lacksUsableCluster(resource)).isPresent();
  }

  private void enqueue(R resource, Trigger trigger, String cause, Consumer<ObjectKey> add) {
    if (trigger == Trigger.ALWAYS) {
      forced.add(resource.key());
    }
    if (trigger != Trigger.NONE) {
      LOG.debug(
          "{} is queued, because {}; its operation annotation is {}",
          resource,
          cause,
          Annotations.operation(resource).orElse("absent"));
      add.accept(resource.key());
    }
  }
}

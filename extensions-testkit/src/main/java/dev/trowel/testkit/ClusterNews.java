package dev.trowel.testkit;

import dev.trowel.core.controller.Controller;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.reconcile.Cache;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Hands a changed Cluster to the caches of running controllers. A test asks for an operation within
 * milliseconds of the change, and that request could overtake it, since each has its own watch.
 */
final class ClusterNews {
  private final List<Cache<Cluster>> caches = new CopyOnWriteArrayList<>();

  /** To be started with the controllers. It shares their cache, and starts no watch itself. */
  Controller receiver() {
    return Controller.of(
        "cluster-news",
        List.of(),
        setup -> {
          Cache<Cluster> cache = setup.cache(Cluster.ALL, Cache.Option.ON_DEMAND);
          caches.add(cache);
          setup.atEnd(() -> caches.remove(cache));
        });
  }

  void tell(Cluster changed) {
    caches.forEach(cache -> cache.remember(changed));
  }
}

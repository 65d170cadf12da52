package dev.trowel.testkit.internal.gardenlet;

import dev.trowel.core.controller.Controller;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.reconcile.Cache;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/**
 * Hands a changed Cluster to the caches of running controllers. A test asks for an operation within
 * milliseconds of the change, and that request could overtake it, since each has its own watch. The
 * shoots of one test share an instance.
 */
public final class ClusterNews {
  private record Receiver(Cache<Cluster> cache, BooleanSupplier disturbed) {}

  private final List<Receiver> receivers = new CopyOnWriteArrayList<>();

  /**
   * To be started with the controllers. It shares their cache, and starts no watch itself.
   *
   * @param disturbed once faults have disturbed the watches, the controllers are told nothing more
   */
  public Controller receiver(BooleanSupplier disturbed) {
    return Controller.of(
        "cluster-news",
        List.of(),
        setup -> {
          Receiver receiver =
              new Receiver(setup.cache(Cluster.ALL, Cache.Option.ON_DEMAND), disturbed);
          receivers.add(receiver);
          setup.atEnd(() -> receivers.remove(receiver));
        });
  }

  public void deliver(Cluster changed) {
    receivers.stream()
        .filter(receiver -> !receiver.disturbed.getAsBoolean())
        .forEach(receiver -> receiver.cache.remember(changed));
  }
}

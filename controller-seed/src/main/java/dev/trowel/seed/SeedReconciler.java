package dev.trowel.seed;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.trowel.core.internal.client.Access;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.ObjectGoneException;
import dev.trowel.core.internal.client.Source;
import dev.trowel.core.internal.client.Writer;
import dev.trowel.core.internal.event.Events;
import dev.trowel.core.internal.runtime.Backoff;
import dev.trowel.core.internal.runtime.Cache;
import dev.trowel.core.internal.runtime.Cancellation;
import dev.trowel.core.internal.runtime.Loop;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.internal.runtime.Outcome;
import dev.trowel.core.internal.runtime.Reconciler;
import dev.trowel.core.internal.secret.ProtectedSecret;
import dev.trowel.core.model.Seed;
import dev.trowel.core.resource.ObjectKey;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Watches the configured Seeds, keeps away from those that have a gardenlet, and gives each other
 * one a {@link SeedPass}.
 */
final class SeedReconciler implements Reconciler {
  private final Manager manager;
  private final SeedSettings settings;
  private final Map<String, Cache<Seed>> seeds = new HashMap<>();
  private final SeedClients clients;
  private final RepeatedEvents events;
  private final Optional<SeedHeartbeat> heartbeat;

  private SeedReconciler(Manager manager, SeedSettings settings) {
    this.manager = manager;
    this.settings = settings;
    for (String name : settings.names()) {
      seeds.put(name, manager.cache(Source.all(GardenKinds.SEEDS).where("metadata.name", name)));
      manager.require(Access.to(GardenKinds.SEEDS, "get", "patch").named(name));
      manager.require(Access.to(GardenKinds.SEEDS, "patch").onStatus().named(name));
    }
    this.clients = new SeedClients(settings.clients(), manager.client(), Duration.ofSeconds(5));
    this.events =
        new RepeatedEvents(new Events(manager.api(), "seed-controller", settings.clock()));
    this.heartbeat =
        settings.heartbeat()
            ? Optional.of(new SeedHeartbeat(manager, seeds, clients, settings.clock()))
            : Optional.empty();
  }

  static void install(Manager manager, SeedSettings settings) {
    SeedReconciler reconciler = new SeedReconciler(manager, settings);
    Loop loop =
        manager.loop(
            new Loop.Settings(
                settings.controllerName(),
                settings.names().size(),
                settings.timeLimit(),
                new Backoff(settings.retry(), settings.retry())),
            reconciler);
    reconciler
        .seeds
        .values()
        .forEach(
            cache ->
                cache.listen(
                    (before, after) -> {
                      if (before == null || after == null || triggers(before, after)) {
                        loop.add(requireNonNullElse(after, before).key());
                      }
                    }));
    manager.atEnd(reconciler.clients::dropAll);
  }

  /** Anything but the status and our own metadata, whatever else has changed along with it. */
  static boolean triggers(Seed before, Seed after) {
    Function<Seed, List<Object>> essence =
        seed ->
            List.of(
                seed.field(JsonNode.class, "spec"),
                seed.generation(),
                seed.isDeleting(),
                seed.labels(),
                Maps.filterKeys(
                    seed.annotations(), key -> !key.equals(ProtectedSecret.ANNOTATION)));
    return !essence.apply(before).equals(essence.apply(after))
        || (before.finalizers().contains(GardenKinds.FINALIZER)
            && !after.finalizers().contains(GardenKinds.FINALIZER));
  }

  @Override
  public Outcome reconcile(ObjectKey key, Cancellation cancellation) {
    Cache<Seed> cache = requireNonNull(seeds.get(key.name()));
    Outcome outcome;
    try {
      outcome =
          cache
              .get(key)
              .filter(seed -> !GardenKinds.isReleased(seed))
              .map(
                  seed ->
                      connect(
                          new Writer<>(manager.api(), GardenKinds.SEEDS, seed, cache::remember),
                          cancellation))
              .orElse(new Outcome.Done());
    } catch (ObjectGoneException e) {
      outcome = new Outcome.Done();
    }
    if (outcome instanceof Outcome.Done) {
      heartbeat.ifPresent(beat -> beat.suspend(key));
      clients.drop(key.name());
    }
    return outcome;
  }

  private Outcome connect(Writer<Seed> writer, Cancellation cancellation) {
    SeedClients.Use use;
    try {
      use = clients.use(writer.current());
    } catch (Exception e) {
      return serve(
          writer,
          Optional.empty(),
          () -> {
            throw e;
          },
          cancellation);
    }
    try (use) {
      return serve(writer, Optional.of(use), () -> use, cancellation);
    }
  }

  private Outcome serve(
      Writer<Seed> writer,
      Optional<SeedClients.Use> use,
      SeedPass.SeedCluster cluster,
      Cancellation cancellation) {
    Seed seed = writer.current();
    Optional<String> evidence =
        new Gardenlets(settings.clock())
            .evidence(seed, manager.api(), use.map(found -> new Api(found.client())));
    if (evidence.isPresent()) {
      heartbeat.ifPresent(beat -> beat.suspend(seed.key()));
      events.emit(
          seed,
          "Warning",
          "GardenletActive",
          "Reconcile",
          "A gardenlet serves this Seed, as "
              + evidence.get()
              + " shows, so this controller leaves it alone.");
      return new Outcome.After(settings.syncPeriod());
    }
    // Without the seed cluster, half of the evidence could not be looked at.
    use.flatMap(found -> heartbeat).ifPresent(beat -> beat.allow(seed.key()));
    return new SeedPass(
            manager,
            settings,
            writer,
            cluster,
            new SeedStatus(
                writer, settings, manager, use.map(SeedClients.Use::version).orElse(null)),
            events,
            cancellation)
        .perform();
  }
}

package dev.trowel.seed;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.trowel.core.client.Access;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Events;
import dev.trowel.core.client.ObjectGoneException;
import dev.trowel.core.client.Source;
import dev.trowel.core.client.Writer;
import dev.trowel.core.internal.shared.secret.ProtectedSecret;
import dev.trowel.core.model.Seed;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.reconcile.WorkQueue;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Watches the configured Seeds, leaves alone each Seed that has a gardenlet, and gives each other
 * one a {@link SeedReconcile}.
 */
final class SeedReconciler {
  private final Setup setup;
  private final SeedSettings settings;
  private final Map<String, Cache<Seed>> seeds = new HashMap<>();
  private final SeedClients clients;
  private final Events events;
  private final Optional<SeedHeartbeat> heartbeat;

  private SeedReconciler(Setup setup, SeedSettings settings) {
    this.setup = setup;
    this.settings = settings;
    for (String name : settings.names()) {
      seeds.put(name, setup.cache(Source.all(GardenKinds.SEEDS).where("metadata.name", name)));
      setup.require(Access.to(GardenKinds.SEEDS, "get", "patch").named(name));
      setup.require(Access.to(GardenKinds.SEEDS, "patch").onStatus().named(name));
    }
    this.clients =
        new SeedClients(
            settings.clients(), setup.client().fabric8(), setup.clients(), Duration.ofSeconds(5));
    this.events = Events.of(setup.client(), "seed-controller", settings.clock());
    this.heartbeat =
        settings.heartbeat()
            ? Optional.of(new SeedHeartbeat(setup, seeds, clients, settings.clock()))
            : Optional.empty();
  }

  static void install(Setup setup, SeedSettings settings) {
    SeedReconciler reconciler = new SeedReconciler(setup, settings);
    WorkQueue queue = setup.queue(settings.options(), reconciler::reconcile);
    for (Cache<Seed> cache : reconciler.seeds.values()) {
      cache.listen(
          (before, after) -> {
            if (before == null || after == null || triggers(before, after)) {
              queue.add(requireNonNullElse(after, before).key());
            }
          });
    }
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

  private Outcome reconcile(Pass pass) {
    ObjectKey key = pass.key();
    Cache<Seed> cache = requireNonNull(seeds.get(key.name()));
    Outcome outcome;
    try {
      outcome =
          cache
              .get(key)
              .filter(seed -> !GardenKinds.isReleased(seed))
              .map(seed -> connect(pass.client().writer(seed, cache::remember), pass))
              .orElse(Outcome.done());
    } catch (ObjectGoneException e) {
      outcome = Outcome.done();
    }
    if (outcome.isDone()) {
      heartbeat.ifPresent(beat -> beat.suspend(key));
      clients.drop(key.name());
    }
    return outcome;
  }

  private Outcome connect(Writer<Seed> writer, Pass pass) {
    Seed seed = writer.current();
    Gardenlets gardenlets = new Gardenlets(settings.clock());
    Optional<String> evidence = gardenlets.evidenceInGarden(seed, pass.client());
    if (evidence.isPresent()) {
      return standBack(seed, evidence.get());
    }
    SeedClients.Use use;
    try {
      use = clients.use(seed);
    } catch (Exception e) {
      return serveWithoutCluster(writer, e, pass);
    }
    try (use) {
      try {
        evidence = gardenlets.evidenceInSeed(ApiClient.of(use.client()));
      } catch (KubernetesClientException e) {
        return serveWithoutCluster(writer, e, pass);
      }
      if (evidence.isPresent()) {
        return standBack(seed, evidence.get());
      }
      // Only now have both places been searched for a gardenlet.
      heartbeat.ifPresent(beat -> beat.allow(seed.key()));
      return serve(writer, use.version(), () -> use, pass);
    }
  }

  private Outcome standBack(Seed seed, String evidence) {
    heartbeat.ifPresent(beat -> beat.suspend(seed.key()));
    events.warning(
        seed,
        "GardenletActive",
        "A gardenlet serves this Seed, as "
            + evidence
            + " shows, so this controller leaves it alone.");
    return Outcome.after(settings.syncPeriod());
  }

  /** Fails at the first step that needs the seed cluster, and reports that in the Seed's status. */
  private Outcome serveWithoutCluster(Writer<Seed> writer, Exception cause, Pass pass) {
    SeedReconcile.SeedCluster unreachable =
        () -> {
          throw cause;
        };
    return serve(writer, null, unreachable, pass);
  }

  private Outcome serve(
      Writer<Seed> writer, @Nullable String version, SeedReconcile.SeedCluster cluster, Pass pass) {
    SeedStatus status =
        new SeedStatus(writer, settings, setup.client().fabric8().getConfiguration(), version);
    return new SeedReconcile(setup, settings, writer, cluster, status, events, pass).perform();
  }
}

package dev.trowel.seed;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Writer;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.model.Seed;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.reconcile.WorkQueue;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Renews each Seed's Lease in the garden while its cluster is healthy, independently of the
 * reconciles.
 */
final class SeedHeartbeat {
  private static final Logger LOG = LoggerFactory.getLogger(SeedHeartbeat.class);
  private static final Duration PERIOD = Duration.ofSeconds(2);
  private static final Condition READY =
      Condition.of(
          "GardenletReady",
          ConditionStatus.TRUE,
          "GardenletReady",
          "Gardenlet is posting ready status.");

  private final Map<String, Cache<Seed>> seeds;
  private final SeedClients clients;
  private final Clock clock;
  private final WorkQueue queue;

  /**
   * The Seeds for which a reconcile has found no gardenlet, each with whether its last attempt
   * worked.
   */
  private final Map<ObjectKey, Boolean> beating = new ConcurrentHashMap<>();

  SeedHeartbeat(Setup setup, Map<String, Cache<Seed>> seeds, SeedClients clients, Clock clock) {

    this.seeds = seeds;
    this.clients = clients;
    this.clock = clock;
    this.queue =
        setup.queue(
            QueueOptions.named("seed-lease")
                .withWorkers(seeds.size())
                .withTimeLimit(Duration.ofMinutes(1))
                .withBackoff(Duration.ofMillis(500), PERIOD),
            this::beat);
    setup.readyOnlyIf(() -> !beating.containsValue(false), "the heartbeat of a Seed is failing");
  }

  void allow(ObjectKey seed) {
    if (beating.putIfAbsent(seed, true) == null) {
      queue.add(seed);
    }
  }

  void suspend(ObjectKey seed) {
    beating.remove(seed);
  }

  private Outcome beat(Pass pass) {
    ObjectKey key = pass.key();
    ApiClient garden = pass.client().withoutRepeats(PERIOD);
    Cache<Seed> cache = requireNonNull(seeds.get(key.name()));
    Optional<Seed> seed =
        cache.get(key).filter(found -> beating.containsKey(key) && !GardenKinds.isReleased(found));
    if (seed.isEmpty()) {
      return Outcome.done();
    }
    try (SeedClients.Use use = clients.use(seed.get())) {
      ApiClient.of(use.client())
          .withoutRepeats(PERIOD)
          .send("GET", "/healthz", "application/json", null);
      pass.checkCancelled();
      if (!renew(garden, seed.get())) {
        LOG.warn(
            "The heartbeat of {} stops, because a gardenlet has renewed the Lease", seed.get());
        suspend(key);
        return Outcome.done();
      }
      garden
          .writer(seed.get(), cache::remember)
          .editStatusJson(Writer.Guard.VERSION, status -> READY.storeIn(status, clock.instant()));
      if (Objects.equals(beating.replace(key, true), false)) {
        LOG.info("The heartbeat of {} works again", seed.get());
      }
      return Outcome.after(PERIOD);
    } catch (Exception e) {
      if (Objects.equals(beating.replace(key, false), true)) {
        LOG.error("The heartbeat fails for {}: {}", seed.get(), Failure.messageOf(e));
      }
      return Outcome.again();
    }
  }

  /** Returns false, and writes nothing, if a gardenlet has renewed the Lease. */
  private boolean renew(ApiClient garden, Seed seed) {
    Gardenlets gardenlets = new Gardenlets(clock);
    Consumer<ObjectNode> renewal =
        lease -> {
          if (!gardenlets.isRenewedByAnother(AnyObject.of(lease))) {
            lease
                .withObjectProperty("metadata")
                .putArray("ownerReferences")
                .add(GardenKinds.ownerReference(seed));
            lease
                .withObjectProperty("spec")
                .put("holderIdentity", seed.name())
                .put("leaseDurationSeconds", (int) PERIOD.toSeconds())
                .put("renewTime", Json.microTime(clock.instant()));
          }
        };
    return !gardenlets.isRenewedByAnother(
        garden
            .managedBy(Gardenlets.MANAGER)
            .createOrPatch(Kinds.LEASES, Gardenlets.leaseOf(seed), renewal));
  }
}

package dev.trowel.seed;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.client.AnyObject;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.Writer;
import dev.trowel.core.internal.failure.Failure;
import dev.trowel.core.internal.json.Json;
import dev.trowel.core.internal.runtime.Backoff;
import dev.trowel.core.internal.runtime.Cache;
import dev.trowel.core.internal.runtime.Cancellation;
import dev.trowel.core.internal.runtime.Loop;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.internal.runtime.Outcome;
import dev.trowel.core.internal.runtime.Reconciler;
import dev.trowel.core.internal.status.StatusPatches;
import dev.trowel.core.internal.time.MicroTime;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.model.Seed;
import dev.trowel.core.resource.ObjectKey;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Renews each Seed's Lease in the garden while its cluster is healthy, apart from the passes. */
final class SeedHeartbeat implements Reconciler {
  private static final Logger LOG = LoggerFactory.getLogger(SeedHeartbeat.class);
  private static final Duration PERIOD = Duration.ofSeconds(2);
  private static final Condition READY =
      Condition.of(
          "GardenletReady",
          ConditionStatus.TRUE,
          "GardenletReady",
          "Gardenlet is posting ready status.");

  private final Api garden;
  private final Map<String, Cache<Seed>> seeds;
  private final SeedClients clients;
  private final Clock clock;
  private final Loop loop;

  /**
   * The Seeds for which a pass has found no gardenlet, each with whether its last attempt worked.
   */
  private final Map<ObjectKey, Boolean> beating = new ConcurrentHashMap<>();

  SeedHeartbeat(Manager manager, Map<String, Cache<Seed>> seeds, SeedClients clients, Clock clock) {
    this.garden = Api.withoutRepeats(manager.client(), PERIOD);
    this.seeds = seeds;
    this.clients = clients;
    this.clock = clock;
    this.loop =
        manager.loop(
            new Loop.Settings(
                "seed-lease",
                seeds.size(),
                Duration.ofMinutes(1),
                new Backoff(Duration.ofMillis(500), PERIOD)),
            this);
    manager.readyOnlyIf(() -> !beating.containsValue(false));
  }

  void allow(ObjectKey seed) {
    if (beating.putIfAbsent(seed, true) == null) {
      loop.add(seed);
    }
  }

  void suspend(ObjectKey seed) {
    beating.remove(seed);
  }

  @Override
  public Outcome reconcile(ObjectKey key, Cancellation cancellation) {
    Optional<Seed> seed =
        requireNonNull(seeds.get(key.name()))
            .get(key)
            .filter(found -> beating.containsKey(key) && !GardenKinds.isReleased(found));
    if (seed.isEmpty()) {
      return new Outcome.Done();
    }
    try (SeedClients.Use use = clients.use(seed.get())) {
      Api.withoutRepeats(use.client(), PERIOD).send("GET", "/healthz", "application/json", null);
      cancellation.check();
      if (!renew(seed.get())) {
        LOG.warn("The heartbeat stops, because a gardenlet has renewed the Lease");
        suspend(key);
        return new Outcome.Done();
      }
      new Writer<>(
              garden,
              GardenKinds.SEEDS,
              seed.get(),
              requireNonNull(seeds.get(key.name()))::remember)
          .patch(
              Api.Part.STATUS,
              Writer.Guard.VERSION,
              now ->
                  StatusPatches.editing(
                      now, status -> StatusPatches.setCondition(status, READY, clock.instant())));
      if (Objects.equals(beating.replace(key, true), false)) {
        LOG.info("The heartbeat of {} works again", seed.get());
      }
      return new Outcome.After(PERIOD);
    } catch (Exception e) {
      if (Objects.equals(beating.replace(key, false), true)) {
        LOG.error("The heartbeat fails: {}", Failure.messageOf(e));
      }
      return new Outcome.Again();
    }
  }

  private boolean renew(Seed seed) {
    ObjectKey key = Gardenlets.leaseOf(seed);
    Optional<AnyObject> present = garden.get(GardenKinds.LEASES, key);
    if (present.filter(new Gardenlets(clock)::isRenewedByAnother).isPresent()) {
      return false;
    }
    ObjectNode lease = Json.object();
    lease
        .putObject("metadata")
        .put("name", key.name())
        .putArray("ownerReferences")
        .add(GardenKinds.ownerReference(seed));
    lease
        .putObject("spec")
        .put("holderIdentity", seed.name())
        .put("leaseDurationSeconds", PERIOD.toSeconds())
        .put("renewTime", MicroTime.format(clock.instant()));
    String asUs = "?fieldManager=" + Gardenlets.MANAGER;
    if (present.isEmpty()) {
      garden.create(GardenKinds.LEASES, key.namespace(), lease, asUs);
    } else {
      lease.withObjectProperty("metadata").put("resourceVersion", present.get().resourceVersion());
      garden.send(
          "PATCH",
          GardenKinds.LEASES.path(key) + asUs,
          "application/merge-patch+json",
          Json.text(lease));
    }
    return true;
  }
}

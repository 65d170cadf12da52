package dev.trowel.core.internal.lifecycle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.trowel.core.client.Access;
import dev.trowel.core.client.Events;
import dev.trowel.core.client.ObjectGoneException;
import dev.trowel.core.client.Writer;
import dev.trowel.core.internal.decision.Decision;
import dev.trowel.core.internal.decision.ReconcilePolicy;
import dev.trowel.core.internal.decision.Requests;
import dev.trowel.core.internal.decision.Selection;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.internal.ownership.OwnerCheckSettings;
import dev.trowel.core.internal.ownership.Owners;
import dev.trowel.core.internal.runtime.FurtherWatch;
import dev.trowel.core.internal.shared.shoot.SeedCaches;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.reconcile.WorkQueue;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The reconciler of every extension kind: it reads, has the {@link ReconcilePolicy} decide, and has
 * {@link Steps} carry that out.
 */
public final class Lifecycle<R extends ExtensionResource<?, ?>> implements WorkQueue.Handler {
  private static final Logger LOG = LoggerFactory.getLogger(Lifecycle.class);

  private final String name;
  private final Provider<R> provider;
  private final ExtensionKind<R> kind;
  private final ReconcilePolicy<R> policy;
  private final Cache<R> objects;
  private final Optional<ShootNamespaces> shoots;
  private final Optional<Owners> owners;
  private final Setup setup;
  private final Events events;

  /** Keys that are due for a reconcile although their object may show no request. */
  private final Set<ObjectKey> forced = ConcurrentHashMap.newKeySet();

  /** Asks for the caches. A kind that reads no Clusters does not have them watched. */
  public Lifecycle(
      Setup setup,
      String name,
      Provider<R> provider,
      Selection<R> selection,
      Function<OwnerCheckSettings, Owners> ownerChecks) {
    this.name = name;
    this.provider = provider;
    this.kind = provider.kind();
    this.policy = kind.policy(selection, kind.finalizer());
    this.objects = SeedCaches.extensions(setup, kind.type(), selection.classes());
    this.shoots =
        kind.is(Trait.READS_CLUSTER)
            ? Optional.of(new ShootNamespaces(setup, selection.classes()))
            : Optional.empty();
    this.owners =
        shoots.flatMap(read -> Optional.ofNullable(provider.ownerCheck())).map(ownerChecks);
    this.setup = setup;
    this.events = Events.of(setup.client(), name, provider.clock());
  }

  /** Sets up the queue and what feeds it. */
  public void start(QueueOptions options, List<FurtherWatch<?>> watches) {
    setup.require(Access.to(ResourceKind.of(kind.type()), "get", "patch"));
    setup.require(Access.to(ResourceKind.of(kind.type()), "patch").onStatus());
    kind.access.forEach(setup::require);
    List<FurtherWatch<?>> all = new ArrayList<>(watches);
    all.addAll(kind.watches);
    if (policy.selection().ignoreAnnotation()) {
      all.addAll(kind.watchesWhenIgnoringAnnotation);
    }
    WorkQueue queue = setup.queue(options, this);
    new Triggers<>(policy, objects, shoots, queue, forced, provider.clock()).listen(setup, all);
    new ObjectGauges<>(
            name, HasMetadata.getKind(kind.type()), objects, policy::serves, provider.clock())
        .export(setup);
    objects.listen(
        (before, after) -> {
          if (before == null
              && after != null
              && !Requests.isOpen(after)
              && !adoption(after).isEmpty()) {
            queue.add(after.key());
          }
        });
  }

  @Override
  public Outcome handle(Pass pass) {
    boolean wasForced = forced.remove(pass.key());
    Outcome outcome;
    try {
      Optional<R> found = objects.get(pass.key());
      outcome = found.isEmpty() ? Outcome.done() : serve(found.get(), wasForced, pass);
    } catch (ObjectGoneException e) {
      outcome = Outcome.done();
    } catch (Exception e) {
      outcome = Outcome.failed(e);
    }
    if (outcome.delay().isPresent() || (wasForced && !outcome.isDone())) {
      forced.add(pass.key());
    }
    return outcome;
  }

  private Outcome serve(R resource, boolean wasForced, Pass pass) throws Exception {
    Supplier<Optional<Cluster>> cached = Suppliers.memoize(() -> clusterOf(resource));
    // Declining uses the request up, so a failure that may be over is not taken from the cache.
    Supplier<Optional<Cluster>> cluster =
        policy.decide(resource, wasForced, cached).equals(Decision.SHOOT_FAILED)
            ? Suppliers.memoize(() -> currentClusterOf(resource, pass))
            : cached;
    Decision decision = policy.decide(resource, wasForced, cluster);
    Writer<R> writer = pass.client().writer(resource, objects::remember);
    Predicate<R> stillDecided =
        now ->
            policy.decide(now, wasForced, cluster).equals(decision)
                && !(decision.equals(Decision.SHOOT_FAILED) && Requests.isNewer(resource, now));
    MetadataWrites<R> metadata = new MetadataWrites<>(kind, pass.client(), writer, stillDecided);
    if (decision instanceof Decision.Run run) {
      try (Owners.Permit permit = permit(resource, run, cluster.get(), pass);
          StatusWrites<R> status = new StatusWrites<>(provider, run, writer, setup.tasks())) {
        Supplier<ReconcileContext<R>> context =
            () ->
                new ReconcileContext<>(
                    kind, pass, setup, events, writer, status, request(run, resource, pass));
        return new Steps<>(provider, run, pass, writer, metadata, status, context)
            .take()
            .orElseGet(() -> policy.onSuccess(run).map(Outcome::after).orElse(Outcome.done()));
      }
    }
    if (decision.equals(Decision.IDLE)) {
      writer.patch(Writer.Part.MAIN, Writer.Guard.VERSION, this::adoption);
    } else if (decision instanceof Decision.Decline decline) {
      LOG.info("Leaving {} alone, because {}", resource, decline.reason());
    }
    return metadata.decline(decision);
  }

  private ObjectNode adoption(R resource) {
    return policy.serves(resource) ? kind.hooks.adoption(resource) : Json.object();
  }

  private CurrentRequest<R> request(Decision.Run run, R resource, Pass pass) {
    return new CurrentRequest<>(
        pass,
        served ->
            policy.supersedes(run.verb(), served, objects.get(served.key()), clusterOf(served)),
        () -> currentClusterOf(resource, pass),
        (served, cluster) ->
            policy.decide(served, true, () -> cluster) instanceof Decision.Run due
                && due.verb() == run.verb());
  }

  /** Like {@link #clusterOf}, but as the server has it now, or newer. */
  private Optional<Cluster> currentClusterOf(R resource, Pass pass) {
    return shoots
        .filter(
            all ->
                !kind.is(Trait.LIVES_OUTSIDE_SHOOTS) || all.containsNow(resource.namespace(), pass))
        .map(all -> all.requireCurrent(resource.namespace(), pass));
  }

  /** Empty if the object needs none. If it needs one that is missing, that is an exception. */
  private Optional<Cluster> clusterOf(R resource) {
    return shoots
        .filter(all -> !kind.is(Trait.LIVES_OUTSIDE_SHOOTS) || all.contains(resource.namespace()))
        .map(all -> all.require(resource.namespace()));
  }

  /** A seed that is no longer the owner must still be able to migrate. */
  private Owners.Permit permit(R resource, Decision.Run run, Optional<Cluster> cluster, Pass pass)
      throws Exception {
    if (owners.isEmpty() || run.verb() == Verb.MIGRATE) {
      return Owners.Permit.UNWATCHED;
    }
    Optional<ObjectKey> shoot = cluster.flatMap(Cluster::shoot).map(Shoot::key);
    return shoot.isEmpty() || Owners.isOwnerRecord(resource, shoot.get())
        ? Owners.Permit.UNWATCHED
        : owners.get().permit(resource.namespace(), shoot.get(), pass);
  }
}

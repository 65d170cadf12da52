package dev.trowel.core.internal.lifecycle;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.trowel.core.internal.client.Access;
import dev.trowel.core.internal.client.ObjectGoneException;
import dev.trowel.core.internal.client.ResourceKind;
import dev.trowel.core.internal.client.Source;
import dev.trowel.core.internal.client.Writer;
import dev.trowel.core.internal.decision.Decision;
import dev.trowel.core.internal.decision.Requests;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.decision.Trigger;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.internal.ownership.Owners;
import dev.trowel.core.internal.runtime.Cache;
import dev.trowel.core.internal.runtime.Cancellation;
import dev.trowel.core.internal.runtime.Loop;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.internal.runtime.Outcome;
import dev.trowel.core.internal.runtime.Reconciler;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.LastOperation;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The reconciler of every extension kind: it reads, decides, and has a {@link Pass} carry that out.
 */
public final class Lifecycle<R extends ExtensionResource<?, ?>> implements Reconciler {
  private static final Logger LOG = LoggerFactory.getLogger(Lifecycle.class);

  /** All that a garden's runtime cluster has, unless it is a seed too. */
  private static final Set<String> RUNTIME_CLUSTER_KINDS =
      Set.of("BackupBucket", "BackupEntry", "DNSRecord", "Extension");

  private final Manager manager;
  private final Provider<R> provider;
  private final Selection<R> selection;
  private final ResourceKind<R> kind;
  private final Cache<R> objects;
  private final ClusterUse clusters;
  private final @Nullable Owners owners;

  /** Keys that are due for a pass although their object may show no request. */
  private final Set<ObjectKey> forced = ConcurrentHashMap.newKeySet();

  private Lifecycle(Manager manager, Provider<R> provider, Selection<R> selection) {
    this.manager = manager;
    this.provider = provider;
    this.selection = selection;
    this.kind = ResourceKind.of(provider.kind().type());
    this.objects = cache(manager, provider.kind().type(), selection.classes());
    this.clusters = new ClusterUse(manager, provider.kind(), selection.classes());
    this.owners =
        provider.ownerCheck() == null || !provider.kind().is(Trait.READS_CLUSTER)
            ? null
            : Owners.of(manager, provider.ownerCheck());
  }

  /** The objects of a kind, which all of a manager's controllers share. */
  public static <R extends ApiObject> Cache<R> cache(
      Manager manager, Class<R> type, Set<ExtensionClass> classes) {
    if (!classes.contains(ExtensionClass.GARDEN)
        || RUNTIME_CLUSTER_KINDS.contains(HasMetadata.getKind(type))) {
      manager.requireKind(ResourceKind.of(type));
    }
    return manager.shared(type, () -> manager.cacheIfServed(Source.all(ResourceKind.of(type))));
  }

  /** Sets up one extension controller. */
  public static <R extends ExtensionResource<?, ?>> void install(
      Manager manager, Loop.Settings settings, Provider<R> provider, Selection<R> configured) {
    Selection<R> selection =
        manager.setting(ExtensionOverrides.class).map(configured::overriddenBy).orElse(configured);
    Lifecycle<R> lifecycle = new Lifecycle<>(manager, provider, selection);
    manager.require(Access.to(lifecycle.kind, "get", "patch"));
    manager.require(Access.to(lifecycle.kind, "patch").onStatus());
    provider.kind().access.forEach(manager::require);
    Loop loop = manager.loop(settings, lifecycle);
    new Admission<>(
            selection,
            provider.kind().finalizer(),
            lifecycle.objects,
            lifecycle.clusters,
            (key, trigger) -> {
              if (trigger == Trigger.ALWAYS) {
                lifecycle.forced.add(key);
              }
              loop.add(key);
            })
        .listen(manager, provider.kind());
    Duration resync = provider.resync();
    if (resync != null) {
      lifecycle.objects.listen(
          (before, after) -> {
            if (before == null) {
              lifecycle.resume(requireNonNull(after), resync, loop);
            }
          });
    }
  }

  /** A restart has lost the timer of an object that was reconciled. */
  private void resume(R resource, Duration resync, Loop loop) {
    resource
        .lastOperation()
        .filter(
            last ->
                last.succeeded()
                    && Set.of(OperationType.CREATE, OperationType.RECONCILE).contains(last.type())
                    && selection.serves(resource))
        .map(LastOperation::lastUpdateTime)
        .ifPresent(
            time -> {
              forced.add(resource.key());
              loop.addAfter(
                  resource.key(), Duration.between(provider.clock().instant(), time.plus(resync)));
            });
  }

  @Override
  public Outcome reconcile(ObjectKey key, Cancellation cancellation) {
    boolean wasForced = forced.remove(key);
    Outcome outcome;
    try {
      // The type is checked again, since a namesake may have taken the place of a waiting key.
      Optional<R> due =
          objects
              .get(key)
              .filter(selection::serves)
              .filter(resource -> wasForced || Requests.isOpen(resource));
      outcome = due.isEmpty() ? new Outcome.Done() : serve(due.get(), cancellation);
    } catch (ObjectGoneException e) {
      outcome = new Outcome.Done();
    } catch (Exception e) {
      outcome = new Outcome.Failed(e);
    }
    if (outcome instanceof Outcome.After || (wasForced && !(outcome instanceof Outcome.Done))) {
      forced.add(key);
    }
    return outcome;
  }

  private Outcome serve(R resource, Cancellation cancellation) throws Exception {
    Supplier<Optional<Cluster>> cluster = Suppliers.memoize(() -> clusters.of(resource));
    Decision decision = provider.kind().decide(resource, cluster);
    if (decision instanceof Decision.Decline decline) {
      LOG.info("Leaving {} alone, because {}", resource, decline.reason());
    }
    Writer<R> writer = new Writer<>(manager.api(), kind, resource, objects::remember);
    // Its first use fixes the version that the provider's code is handed; later writes do not move
    // it.
    Supplier<R> handed = Suppliers.memoize(writer::current);
    try (Owners.Permit permit = permit(resource, decision, cluster, cancellation);
        PassContext<R> context =
            new PassContext<>(manager, provider.kind(), writer, handed, cluster, cancellation)) {
      return new Pass<>(manager.api(), provider, decision, writer, context, cancellation).perform();
    }
  }

  /**
   * A seed that is no longer the owner must still be able to migrate, and to drop what has
   * migrated.
   */
  private Owners.Permit permit(
      R resource, Decision decision, Supplier<Optional<Cluster>> cluster, Cancellation cancellation)
      throws Exception {
    if (owners == null || !(decision instanceof Decision.Run run) || run.verb() == Verb.MIGRATE) {
      return Owners.Permit.UNWATCHED;
    }
    Optional<Shoot> shoot = cluster.get().flatMap(Cluster::shoot);
    return shoot.isEmpty() || Owners.isOwnerRecord(resource, shoot.get().key())
        ? Owners.Permit.UNWATCHED
        : owners.permit(resource.namespace(), shoot.get().key(), cancellation);
  }
}

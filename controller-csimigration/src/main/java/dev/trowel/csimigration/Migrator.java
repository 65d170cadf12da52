package dev.trowel.csimigration;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.client.Access;
import dev.trowel.core.internal.client.AnyObject;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.ApiFailures;
import dev.trowel.core.internal.client.ResourceKind;
import dev.trowel.core.internal.cluster.Clusters;
import dev.trowel.core.internal.failure.Failure;
import dev.trowel.core.internal.json.Json;
import dev.trowel.core.internal.runtime.Backoff;
import dev.trowel.core.internal.runtime.Cache;
import dev.trowel.core.internal.runtime.Cancellation;
import dev.trowel.core.internal.runtime.Loop;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.internal.runtime.Outcome;
import dev.trowel.core.internal.runtime.Reconciler;
import dev.trowel.core.internal.secret.Secrets;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.shoot.ShootClients;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The reconciler. Its whole state is two annotations on the Cluster, so it can stop after any
 * write.
 */
final class Migrator implements Reconciler {
  private static final Logger LOG = LoggerFactory.getLogger(Migrator.class);
  private static final Outcome IN_A_MINUTE = new Outcome.After(Duration.ofMinutes(1));
  private static final List<String> COMPONENTS =
      List.of("kube-apiserver", "kube-controller-manager", "kube-scheduler");
  private static final ResourceKind<AnyObject> DEPLOYMENTS = ResourceKind.untyped(Deployment.class);
  private static final ResourceKind<AnyObject> CONTROL_PLANES =
      ResourceKind.untyped(ControlPlane.class);

  @Group(ExtensionResource.GROUP)
  @Version(ExtensionResource.VERSION)
  abstract static class ControlPlane implements HasMetadata, Namespaced {}

  private final CsiMigrationController.Built settings;
  private final Api seed;
  private final ShootClients shoots;
  private final Cache<Cluster> clusters;

  /** The last warning about each Cluster, so that it is not repeated on every event. */
  private final Map<ObjectKey, String> warned = new ConcurrentHashMap<>();

  private Migrator(Manager manager, CsiMigrationController.Built settings) {
    this.settings = settings;
    this.seed = manager.api();
    this.shoots = ShootClients.using(manager.client());
    this.clusters = Clusters.cache(manager);
  }

  static void install(Manager manager, CsiMigrationController.Built settings) {
    manager.require(Access.to(Clusters.KIND, "patch"));
    manager.require(Access.to(CONTROL_PLANES, "get"));
    COMPONENTS.forEach(name -> manager.require(Access.to(DEPLOYMENTS, "patch").named(name)));
    manager.require(Access.to(Secrets.KIND, "get").named("gardener"));
    Migrator migrator = new Migrator(manager, settings);
    Loop loop =
        manager.loop(
            new Loop.Settings(
                settings.name(), settings.workers(), Duration.ofMinutes(3), Backoff.DEFAULT),
            migrator);
    migrator.clusters.listen(
        (before, after) -> {
          if (after == null) {
            migrator.warned.remove(requireNonNull(before).key());
          } else if (migrator.stage(after) != Stage.IDLE) {
            loop.add(after.key());
          }
        });
  }

  @Override
  public Outcome reconcile(ObjectKey key, Cancellation cancellation) {
    Optional<Cluster> cluster = clusters.get(key);
    return switch (cluster.map(this::stage).orElse(Stage.IDLE)) {
      case IDLE, EMPTY -> new Outcome.Done();
      case AT_VERSION -> begin(cluster.orElseThrow(), true, cancellation);
      case PAST_VERSION -> begin(cluster.orElseThrow(), false, cancellation);
      case TELLING -> tellControlPlane(cluster.orElseThrow(), cancellation);
    };
  }

  private Stage stage(Cluster cluster) {
    try {
      Stage stage = Stage.of(cluster, settings.providerType(), settings.migrationVersion());
      if (stage == Stage.EMPTY) {
        warnOnce(cluster, "it has no Shoot");
        return Stage.IDLE;
      }
      return stage != Stage.IDLE && settings.filter().test(cluster) ? stage : Stage.IDLE;
    } catch (ExtensionException e) {
      warnOnce(cluster, Failure.messageOf(e));
    } catch (IllegalArgumentException e) {
      warnOnce(
          cluster,
          "the Shoot's spec.kubernetes.version, or its annotation "
              + CsiConditions.VERSION_OVERRIDE
              + ", is wrong: "
              + e.getMessage());
    }
    return Stage.IDLE;
  }

  private Outcome begin(Cluster cluster, boolean atVersion, Cancellation cancellation) {
    Shoot shoot = cluster.shoot().orElseThrow();
    // From the server: one miss in a cache would mark an old shoot as complete for good.
    if (!seed.exists(CONTROL_PLANES, new ObjectKey(cluster.name(), shoot.name()))) {
      if (atVersion && Stage.isMoving(shoot)) {
        return IN_A_MINUTE;
      }
      clusters.remember(
          mark(cluster, cancellation, CsiConditions.NEEDS_COMPLETE, CsiConditions.FINISHED));
      return new Outcome.Done();
    }
    if (!atVersion) {
      warnOnce(
          cluster,
          "its shoot has passed the migration version without being migrated, and keeps any legacy"
              + " StorageClasses");
      return new Outcome.Done();
    }
    return cluster.isHibernationEnabled()
        ? new Outcome.Done()
        : retireClasses(cluster, shoot, cancellation);
  }

  private Outcome retireClasses(Cluster cluster, Shoot shoot, Cancellation cancellation) {
    String version = CsiConditions.versionFor(cluster, settings.migrationVersion());
    if (Stage.hasOldPool(shoot, version)) {
      LOG.info("Waiting, because a worker pool is pinned below {}", version);
      return IN_A_MINUTE;
    }
    try (KubernetesClient client = shoots.open(cluster.name())) {
      ShootStorage storage = new ShootStorage(Api.withoutRepeats(client));
      Optional<String> oldNode = storage.oldNode(version);
      if (oldNode.isPresent()) {
        LOG.info("Waiting, because the kubelet of {} is not yet on {}", oldNode.get(), version);
        return IN_A_MINUTE;
      }
      LOG.info(
          "Deleted the legacy StorageClasses {}",
          storage.deleteLegacy(settings.legacyClasses(), cancellation::check));
    }
    // Not remembered: a webhook may read a cache, so the next stage waits until our own watch
    // brings the mark.
    mark(cluster, cancellation, CsiConditions.NEEDS_COMPLETE);
    return new Outcome.After(Duration.ofSeconds(5));
  }

  /**
   * An empty patch changes nothing by itself, but passes through the provider's mutating webhook.
   */
  private Outcome tellControlPlane(Cluster cluster, Cancellation cancellation) {
    List<String> failures = new ArrayList<>();
    for (String name : COMPONENTS) {
      cancellation.check();
      try {
        seed.send(
            "PATCH",
            DEPLOYMENTS.path(new ObjectKey(cluster.name(), name)),
            "application/strategic-merge-patch+json",
            "{}");
      } catch (KubernetesClientException e) {
        failures.add(
            "Deployment %s/%s could not be patched: %s"
                .formatted(cluster.name(), name, ApiFailures.messageOf(e)));
      }
    }
    if (!failures.isEmpty()) {
      return new Outcome.Failed(new ExtensionException(String.join("; ", failures)));
    }
    clusters.remember(mark(cluster, cancellation, CsiConditions.FINISHED));
    LOG.info("The CSI migration is finished");
    return new Outcome.Done();
  }

  /**
   * With the UID and no version, it neither conflicts with the gardenlet's writes nor lands on a
   * namesake.
   */
  @CanIgnoreReturnValue
  private Cluster mark(Cluster cluster, Cancellation cancellation, String... annotations) {
    cancellation.check();
    ObjectNode patch = Json.object();
    ObjectNode marks =
        patch.putObject("metadata").put("uid", cluster.uid()).putObject("annotations");
    Stream.of(annotations).forEach(annotation -> marks.put(annotation, "true"));
    return seed.patch(Clusters.KIND, cluster.key(), Api.Part.MAIN, patch);
  }

  private void warnOnce(Cluster cluster, String message) {
    if (!message.equals(warned.put(cluster.key(), message))) {
      LOG.warn("{} is not migrated: {}", cluster, message);
    }
  }
}

package dev.trowel.csimigration;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.Access;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.Writer;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.client.ClientPool;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.kind.Kinds;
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
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.core.shoot.ShootClients;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The reconciler. Its whole state is two annotations on the Cluster, so it can stop after any
 * write.
 */
final class Migrator {
  private static final Logger LOG = LoggerFactory.getLogger(Migrator.class);
  private static final Outcome IN_A_MINUTE = Outcome.after(Duration.ofMinutes(1));
  private static final List<String> COMPONENTS =
      List.of("kube-apiserver", "kube-controller-manager", "kube-scheduler");
  private static final ResourceKind<AnyObject> DEPLOYMENTS = ResourceKind.untyped(Deployment.class);
  private static final ResourceKind<AnyObject> CONTROL_PLANES =
      ResourceKind.untyped(ControlPlane.class);

  @Group(ExtensionResource.GROUP)
  @Version(ExtensionResource.VERSION)
  abstract static class ControlPlane implements HasMetadata, Namespaced {}

  /** What a builder has collected. */
  record Settings(
      String providerType,
      String migrationVersion,
      Map<String, String> legacyClasses,
      Predicate<Cluster> filter,
      QueueOptions queue) {}

  private final Settings settings;
  private final ClientPool shoots;
  private final Cache<Cluster> clusters;

  /** The last warning about each Cluster, so that it is not repeated on every event. */
  private final Map<ObjectKey, String> warned = new ConcurrentHashMap<>();

  Migrator(Setup setup, Settings settings) {
    this.settings = settings;
    this.shoots = setup.clients();
    this.clusters = SeedCaches.clusters(setup);
  }

  void start(Setup setup) {
    setup.require(Access.to(Cluster.ALL.kind(), "patch"));
    setup.require(Access.to(CONTROL_PLANES, "get"));
    COMPONENTS.forEach(name -> setup.require(Access.to(DEPLOYMENTS, "patch").named(name)));
    setup.require(Access.to(Kinds.SECRETS, "get").named("gardener"));
    WorkQueue queue = setup.queue(settings.queue(), this::reconcile);
    clusters.listen(
        (before, after) -> {
          if (after == null) {
            warned.remove(requireNonNull(before).key());
          } else if (stage(after) != Stage.IDLE) {
            queue.add(after.key());
          }
        });
  }

  private Outcome reconcile(Pass pass) {
    Optional<Cluster> cluster = clusters.get(pass.key());
    return switch (cluster.map(this::stage).orElse(Stage.IDLE)) {
      case IDLE, EMPTY -> Outcome.done();
      case AT_VERSION -> begin(cluster.orElseThrow(), true, pass);
      case PAST_VERSION -> begin(cluster.orElseThrow(), false, pass);
      case CONTROL_PLANE_LEFT -> patchControlPlane(cluster.orElseThrow(), pass);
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

  private Outcome begin(Cluster cluster, boolean atVersion, Pass pass) {
    Shoot shoot = cluster.shoot().orElseThrow();
    // From the server: one miss in a cache would mark an old shoot as complete for good.
    if (!pass.client().exists(CONTROL_PLANES, new ObjectKey(cluster.name(), shoot.name()))) {
      if (atVersion && Stage.isInControlPlaneMigration(shoot)) {
        return IN_A_MINUTE;
      }
      clusters.remember(mark(cluster, pass, CsiConditions.NEEDS_COMPLETE, CsiConditions.FINISHED));
      return Outcome.done();
    }
    if (!atVersion) {
      warnOnce(
          cluster,
          "its shoot has passed the migration version without being migrated, and keeps any legacy"
              + " StorageClasses");
      return Outcome.done();
    }
    return cluster.isHibernationEnabled() ? Outcome.done() : retireClasses(cluster, shoot, pass);
  }

  private Outcome retireClasses(Cluster cluster, Shoot shoot, Pass pass) {
    String version = CsiConditions.versionFor(cluster, settings.migrationVersion());
    if (Stage.hasOldPool(shoot, version)) {
      LOG.info("{} waits, because a worker pool is pinned below {}", cluster, version);
      return IN_A_MINUTE;
    }
    try (var loan = ShootClients.using(pass.client()).borrow(shoots, cluster.name())) {
      var storage =
          new ShootStorage(loan.client().withoutRepeats().checkedBy(pass::checkCancelled));
      Optional<String> oldNode = storage.oldNode(version);
      if (oldNode.isPresent()) {
        LOG.info(
            "{} waits, because the kubelet of {} is not yet on {}",
            cluster,
            oldNode.get(),
            version);
        return IN_A_MINUTE;
      }
      LOG.info(
          "{}: Deleted the legacy StorageClasses {}",
          cluster,
          storage.deleteLegacy(settings.legacyClasses()));
    }
    // Not remembered: a webhook may read a cache, so the next stage waits until our own watch
    // brings the mark.
    mark(cluster, pass, CsiConditions.NEEDS_COMPLETE);
    return Outcome.after(Duration.ofSeconds(5));
  }

  /**
   * An empty patch changes nothing by itself, but passes through the provider's mutating webhook.
   */
  private Outcome patchControlPlane(Cluster cluster, Pass pass) {
    List<String> failures = new ArrayList<>();
    for (String name : COMPONENTS) {
      pass.checkCancelled();
      try {
        pass.client()
            .send(
                "PATCH",
                DEPLOYMENTS.path(new ObjectKey(cluster.name(), name)),
                "application/strategic-merge-patch+json",
                "{}");
      } catch (KubernetesClientException e) {
        failures.add(
            "Deployment %s/%s could not be patched: %s"
                .formatted(cluster.name(), name, ApiFailure.messageOf(e)));
      }
    }
    if (!failures.isEmpty()) {
      return Outcome.failed(new ExtensionException(String.join("; ", failures)));
    }
    clusters.remember(mark(cluster, pass, CsiConditions.FINISHED));
    LOG.info("{}: The CSI migration is finished", cluster);
    return Outcome.done();
  }

  /** The gardenlet's writes cannot starve it, and it never lands on a recreated Cluster. */
  @CanIgnoreReturnValue
  private Cluster mark(Cluster cluster, Pass pass, String... annotations) {
    pass.checkCancelled();
    ObjectNode patch = Json.object();
    ObjectNode marks = patch.putObject("metadata").putObject("annotations");
    Stream.of(annotations).forEach(annotation -> marks.put(annotation, "true"));
    return pass.client()
        .writer(cluster)
        .patch(Writer.Part.MAIN, Writer.Guard.IDENTITY, now -> patch);
  }

  private void warnOnce(Cluster cluster, String message) {
    if (!message.equals(warned.put(cluster.key(), message))) {
      LOG.warn("{} is not migrated: {}", cluster, message);
    }
  }
}

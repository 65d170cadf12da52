package dev.trowel.testkit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.ObjectGoneException;
import dev.trowel.core.client.Source;
import dev.trowel.core.client.Writer;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.reconcile.WorkQueue;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.internal.Crds;
import dev.trowel.testkit.internal.StandInKinds;
import dev.trowel.testkit.internal.resources.GarbageCollector;
import dev.trowel.testkit.internal.resources.ManagedResourceReconcile;
import dev.trowel.testkit.internal.resources.Marks;
import dev.trowel.testkit.internal.resources.Target;
import dev.trowel.testkit.internal.resources.TokenRequestor;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/**
 * Plays gardener-resource-manager for one shoot's namespace. It applies ManagedResources of the
 * class {@code seed} to the seed and ManagedResources without a class to the {@linkplain TestShoot
 * shoot}, and gives access Secrets real tokens. Its requests pass no {@link FaultInjector}.
 * Thread-safe.
 *
 * <p>No pods run, so each object counts as healthy and rolled out until {@link #setHealth} says
 * otherwise. While the shoot is hibernated, and neither being deleted nor migrated, only the class
 * {@code seed} is served. In the shoot it writes to the three namespaces that Gardener's does,
 * unless it is told to {@link #serveNamespaces serve} more.
 */
public final class ResourceManager {
  private static final String SEED = "seed";
  private static final String SHOOT = "";
  private static final Duration RESYNC = Duration.ofMinutes(1);

  /** What a ManagedResource's conditions say about one of its objects. */
  public enum Health {
    /** Healthy and rolled out. */
    HEALTHY,
    /**
     * {@code ResourcesProgressing} is true, with a reason such as {@code DeploymentProgressing}.
     */
    PROGRESSING,
    /** {@code ResourcesHealthy} is false, with a reason such as {@code DeploymentUnhealthy}. */
    UNHEALTHY,
    /** {@code ResourcesHealthy} is false, with a reason such as {@code DeploymentMissing}. */
    MISSING
  }

  private final ApiClient api;
  private final String namespace;
  private final Supplier<TestShoot> shoot;
  private final Map<String, Target> targets = new HashMap<>();
  private final Set<String> shootNamespaces =
      new HashSet<>(Set.of("kube-system", "kubernetes-dashboard", "kube-node-lease"));
  private final Map<List<String>, Health> health = new HashMap<>();

  /** By UID, the generation that a ManagedResource had in its last finished reconcile. */
  private final Map<String, Long> finished = new HashMap<>();

  private final List<Runnable> wakers = new CopyOnWriteArrayList<>();
  private final RunningControllers running;
  private boolean paused;
  private boolean shootWithheld;

  ResourceManager(KubernetesClient client, String namespace, Supplier<TestShoot> shoot) {
    this.api = ApiClient.of(client);
    this.namespace = namespace;
    this.shoot = shoot;
    Crds.install(api, Crds.MANAGED_RESOURCES, false);
    running = Controllers.start(client, Controller.of("resource-manager", List.of(), this::watch));
  }

  /**
   * Also writes to these namespaces of the shoot, as the flag {@code --extra-target-namespace} has
   * the real one do. The others are {@code kube-system}, {@code kubernetes-dashboard} and {@code
   * kube-node-lease}.
   */
  public synchronized void serveNamespaces(String... namespaces) {
    shootNamespaces.addAll(List.of(namespaces));
    sync();
  }

  /** Stops all work. When this returns, no reconcile is under way. */
  public synchronized void pause() {
    paused = true;
  }

  /** Goes on, and returns when it has looked at everything once. */
  public synchronized void resume() {
    paused = false;
    sync();
  }

  /** Applies everything again now, as it does every minute, and issues the tokens that are due. */
  public synchronized void sync() {
    finished.clear();
    catchUp();
  }

  /**
   * Sets what is reported about the objects of this kind and name, even if they are not applied
   * yet. Unless it is paused, the conditions show it when this returns.
   */
  public synchronized void setHealth(String kind, String name, Health reported) {
    health.put(List.of(kind, name), requireNonNull(reported, "reported"));
    sync();
  }

  /** Runs the garbage collector, as if every object were old enough for it. */
  public void collectGarbage() {
    collectGarbage(Duration.ZERO);
  }

  /**
   * Deletes the unique Secrets and ConfigMaps that nothing refers to, in the shoot and in its
   * namespace in the seed.
   *
   * @param minimumAge younger ones stay; Gardener's is 10 minutes
   */
  public synchronized void collectGarbage(Duration minimumAge) {
    GarbageCollector.collect(api, namespace, minimumAge);
    if (targets.containsKey(SHOOT)) {
      GarbageCollector.collect(target(SHOOT).api(), "", minimumAge);
    }
  }

  /**
   * Returns what it has applied to the seed and still exists, once it has caught up with all
   * changes.
   */
  public List<AnyObject> objectsInSeed() {
    return objectsIn(SEED);
  }

  /**
   * Returns what it has applied to the shoot and still exists, once it has caught up with all
   * changes.
   */
  public List<AnyObject> objectsInShoot() {
    return objectsIn(SHOOT);
  }

  /**
   * Plays the time before a new shoot has an API server. Nothing is applied there and no token is
   * issued, so a pod that mounts one cannot start.
   */
  synchronized void withholdShoot() {
    shootWithheld = true;
  }

  /** Stops, and removes what it has put into the seed, which other tests share. */
  void close() {
    pause();
    running.close();
    synchronized (this) {
      StandInKinds.list(api, Crds.MANAGED_RESOURCES, namespace).forEach(target(SEED)::purge);
      target(SEED).clear();
    }
  }

  private synchronized List<AnyObject> objectsIn(String className) {
    catchUp();
    return targets.containsKey(className) ? target(className).objects() : List.of();
  }

  /** Does on this thread what the watches have yet to ask for. */
  private void catchUp() {
    for (AnyObject resource : StandInKinds.list(api, Crds.MANAGED_RESOURCES, namespace)) {
      if (!Objects.equals(finished.get(resource.uid()), resource.generation())
          && !reconcile(resource)) {
        wakers.forEach(Runnable::run);
      }
    }
    StandInKinds.list(api, Kinds.SECRETS, namespace).stream()
        .filter(Marks::isAccessSecret)
        .forEach(this::requestToken);
  }

  private void watch(Setup setup) {
    var resources = setup.cache(Source.all(Crds.MANAGED_RESOURCES).in(namespace));
    var secrets = setup.cache(Source.all(Kinds.SECRETS).in(namespace));
    QueueOptions options =
        QueueOptions.named("managed-resources")
            .withWorkers(1)
            .withBackoff(Duration.ofMillis(20), Duration.ofSeconds(1));
    WorkQueue applying = setup.queue(options, request -> apply(request.key()));
    WorkQueue tokens = setup.queue(options.withName("tokens"), request -> renew(request.key()));
    wakers.add(() -> resources.keys().forEach(applying::add));
    resources.listen(
        (before, after) -> {
          if (after != null
              && (before == null
                  || !before.uid().equals(after.uid())
                  || before.generation() != after.generation())) {
            applying.add(after.key());
          }
        });
    secrets.listen(
        (before, after) -> {
          if (after != null) {
            resources.inNamespace(namespace).stream()
                .filter(it -> ManagedResourceReconcile.secretNames(it).contains(after.name()))
                .forEach(it -> applying.add(it.key()));
            if (Marks.isAccessSecret(after)) {
              tokens.add(after.key());
            }
          }
        });
    setup
        .cache(Source.all(Cluster.class).where("metadata.name", namespace))
        .listen(
            (before, after) -> {
              if (before != null && isAsleep(before)) {
                resources.keys().forEach(applying::add);
                secrets.keys().forEach(tokens::add);
              }
            });
  }

  private synchronized Outcome apply(ObjectKey key) {
    return api.get(Crds.MANAGED_RESOURCES, key)
        .map(resource -> reconcile(resource) ? Outcome.after(RESYNC) : Outcome.again())
        .orElse(Outcome.done());
  }

  private synchronized Outcome renew(ObjectKey key) {
    return api.get(Kinds.SECRETS, key)
        .filter(Marks::isAccessSecret)
        .map(this::requestToken)
        .orElse(Outcome.done());
  }

  /** Returns false if the reconcile should be repeated soon. */
  private boolean reconcile(AnyObject resource) {
    Writer<AnyObject> writer = api.writer(resource);
    String wanted = Marks.classOf(resource);
    try {
      for (String held : List.of(SEED, SHOOT)) {
        if (resource.finalizers().contains(ManagedResourceReconcile.finalizerOf(held))
            && (resource.isDeleting() || !held.equals(wanted))) {
          if (!serves(held)) {
            return true;
          }
          if (!new ManagedResourceReconcile(api, writer, target(held), held).delete()) {
            return false;
          }
        }
      }
      if (!resource.isDeleting() && serves(wanted)) {
        if (!new ManagedResourceReconcile(api, writer, target(wanted), wanted)
            .apply(this::healthOf)) {
          return false;
        }
        finished.put(resource.uid(), resource.generation());
      }
      return true;
    } catch (ObjectGoneException gone) {
      return true;
    } catch (KubernetesClientException e) {
      // The last case is a finalizer for an object whose deletion has begun meanwhile.
      if (ApiFailure.CONFLICT.is(e) || writer.current().isDeleting()) {
        return false;
      }
      throw e;
    }
  }

  @CanIgnoreReturnValue
  private Outcome requestToken(AnyObject secret) {
    try {
      return serves(SHOOT)
          ? Outcome.after(
              Duration.between(Instant.now(), new TokenRequestor(api, target(SHOOT)).serve(secret)))
          : Outcome.after(RESYNC);
    } catch (ObjectGoneException gone) {
      return Outcome.done();
    } catch (RuntimeException e) {
      return Outcome.failed(e);
    }
  }

  private Health healthOf(AnyObject object) {
    if (shootWithheld
        && object.json().findValues("volumes").toString().contains("\"shoot-access-")) {
      return Health.UNHEALTHY;
    }
    return health.getOrDefault(List.of(object.getKind(), object.name()), Health.HEALTHY);
  }

  private boolean serves(String className) {
    return !paused
        && (className.equals(SEED)
            || (className.equals(SHOOT)
                && !shootWithheld
                && api.get(Cluster.class, ObjectKey.clusterScoped(namespace))
                    .filter(ResourceManager::isAsleep)
                    .isEmpty()));
  }

  /** The gardenlet wakes a control plane to delete or to migrate it. */
  private static boolean isAsleep(Cluster cluster) {
    JsonNode shoot = cluster.json().at("/spec/shoot");
    return cluster.isHibernated()
        && !shoot.path("metadata").hasNonNull("deletionTimestamp")
        && !Set.of("Delete", "Migrate").contains(shoot.at("/status/lastOperation/type").asText());
  }

  private Target target(String className) {
    return targets.computeIfAbsent(
        className,
        name ->
            name.equals(SEED)
                ? new Target(api)
                : new Target(ApiClient.of(shoot.get().client()), shootNamespaces::contains));
  }
}

package dev.trowel.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.internal.Crds;
import dev.trowel.testkit.internal.Yaml;
import dev.trowel.testkit.internal.gardenlet.ClusterNews;
import dev.trowel.testkit.internal.machines.MachineMigration;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A shoot's namespace in a seed, with its Cluster and its {@code cloudprovider} Secret. Patches are
 * merge patches in YAML or JSON.
 */
public sealed class ShootNamespace implements AutoCloseable permits Gardenlet {
  static final String CREDENTIALS = "cloudprovider";
  private static final String GENERIC_KUBECONFIG = "generic-token-kubeconfig";
  private static final ResourceKind<Cluster> CLUSTERS = ResourceKind.of(Cluster.class);

  private static final String CLUSTER =
      """
      metadata: {name: "%1$s"}
      spec:
        cloudProfile: {apiVersion: core.gardener.cloud/v1beta1, kind: CloudProfile, metadata: {name: test}, spec: {}}
        seed: {apiVersion: core.gardener.cloud/v1beta1, kind: Seed, metadata: {name: test}, spec: {}}
        shoot:
          apiVersion: core.gardener.cloud/v1beta1
          kind: Shoot
          metadata: {name: "%2$s", namespace: garden-test, uid: "%3$s"}
          spec:
            region: region-1
            kubernetes: {version: 1.34.0}
            networking: {nodes: 10.250.0.0/16, pods: 100.96.0.0/11, services: 100.64.0.0/13}
            provider:
              workers:
              - {name: main, minimum: 1, maximum: 3, zones: [zone-a, zone-b], machine: {type: small}}
          status:
            technicalID: "%1$s"
            lastOperation: {type: Create, state: Processing, progress: 10, description: Deploying, lastUpdateTime: "2026-01-01T00:00:00Z"}
      """;

  final ApiClient api;
  final ClusterNews clusterNews;
  private final KubernetesClient client;
  private final String shootName;
  private final Object shootLock = new Object();
  private final List<String> genericKubeconfigs = new ArrayList<>(List.of(GENERIC_KUBECONFIG));
  private @Nullable TestShoot shoot;
  private @Nullable ResourceManager resourceManager;
  private @Nullable MachineManager machineManager;

  ShootNamespace(KubernetesClient client, String shootName, ClusterNews clusterNews) {
    this.clusterNews = clusterNews;
    this.client = client;
    this.api = ApiClient.of(client);
    this.shootName = shootName;
    install(Cluster.class);
    ObjectNode namespace = Json.object();
    namespace
        .putObject("metadata")
        .put("name", namespace())
        .putObject("labels")
        .put("gardener.cloud/role", "shoot");
    api.create(Kinds.NAMESPACES, "", namespace);
    updateCluster("{}");
    setCredentials(Map.of());
  }

  /** Returns an administrator's client for the seed. Do not close it. */
  public final KubernetesClient client() {
    return client;
  }

  /** Returns the shoot's name, which its extension objects have too. */
  public final String shootName() {
    return shootName;
  }

  /** Returns the shoot's namespace, which is also the name of its Cluster. */
  public final String namespace() {
    return "shoot--test--" + shootName;
  }

  /**
   * Installs a CRD that is derived from the class and accepts any field, unless the kind has one.
   */
  public final void install(Class<? extends HasMetadata> kind) {
    Crds.install(api, kind);
  }

  /** Replaces the values of the Secret {@code cloudprovider}. */
  public final void setCredentials(Map<String, String> values) {
    ObjectKey key = new ObjectKey(namespace(), CREDENTIALS);
    JsonNode data = Json.tree(Maps.transformValues(values, value -> value.getBytes(UTF_8)));
    api.createOrPatch(Kinds.SECRETS, key, secret -> secret.set("data", data));
  }

  /** Patches the Shoot inside the Cluster, as in {@code updateShoot("spec: {region: north}")}. */
  public final void updateShoot(String patch) {
    ObjectNode cluster = Json.object();
    cluster.putObject("spec").set("shoot", Yaml.object(patch));
    updateCluster(cluster.toString());
  }

  /**
   * Patches the Cluster, or creates it anew with the patch applied. Controllers that a {@link
   * TestSeed} has started see a patch when this returns, unless the test has disturbed watches.
   */
  public final void updateCluster(String patch) {
    ObjectKey key = ObjectKey.clusterScoped(namespace());
    if (api.get(CLUSTERS, key).isPresent()) {
      clusterNews.deliver(merge(CLUSTERS, key, "", Yaml.object(patch)));
    } else {
      api.create(CLUSTERS, "", newCluster(namespace(), shootName, patch));
    }
  }

  /**
   * Returns the shoot's API server. The first call gets one, and writes the Secrets with its
   * kubeconfigs: {@code gardener}, {@code gardener-internal} and the generic one.
   */
  @CanIgnoreReturnValue
  public final TestShoot shoot() {
    synchronized (shootLock) {
      if (shoot == null) {
        shoot = new TestShoot(api, namespace());
        shoot.publishKubeconfig(kubeconfigOf(shoot.server()));
        genericKubeconfigs.forEach(shoot::publishGenericKubeconfig);
      }
      return shoot;
    }
  }

  /**
   * Returns the stand-in for gardener-resource-manager in this namespace. It runs from the first
   * call on, and calls {@link #shoot} when it first needs to.
   */
  @CanIgnoreReturnValue
  public final synchronized ResourceManager resourceManager() {
    if (resourceManager == null) {
      resourceManager = new ResourceManager(client, namespace(), this::shoot);
    }
    return resourceManager;
  }

  /**
   * Returns the stand-in for machine-controller-manager in this namespace. The first call installs
   * its CRDs and starts it.
   */
  @CanIgnoreReturnValue
  public final synchronized MachineManager machineManager() {
    if (machineManager == null) {
      machineManager = new MachineManager(client, namespace());
    }
    return machineManager;
  }

  /** Scales the Deployment {@code machine-controller-manager}, and creates it if it is absent. */
  public final void scaleMachineManager(int replicas) {
    machineMigration().scale(replicas);
  }

  final MachineMigration machineMigration() {
    return new MachineMigration(api, namespace());
  }

  /** Makes the Shoot hibernated, in its spec and its status. It asks for no reconcile. */
  public final void hibernate() {
    setHibernation(true, true);
  }

  /** Makes the Shoot awake, in its spec and its status. It asks for no reconcile. */
  public final void wakeUp() {
    setHibernation(false, false);
  }

  /**
   * Sets hibernation in the Shoot's spec and status separately. They differ while it falls asleep
   * or wakes up. Unless both are true, the Deployment {@code machine-controller-manager} is scaled
   * up, if there is one.
   */
  public final void setHibernation(boolean enabled, boolean hibernated) {
    updateShoot(
        "{spec: {hibernation: {enabled: %s}}, status: {hibernated: %s}}"
            .formatted(enabled, hibernated));
    if (!enabled || !hibernated) {
      machineMigration().wake();
    }
  }

  /**
   * Takes the Shoot into a phase of a CA rotation, and replaces the generic kubeconfig as the
   * gardenlet would. The shoot's API server keeps its certificate. It asks for no reconcile.
   */
  public final void rotateCa(CaRotation phase) {
    ObjectNode patch =
        phase.patchFor(cluster().map(Cluster::json).orElseGet(Json::object), Instant.now());
    synchronized (shootLock) {
      if (phase.changesBundle()) {
        String name = GENERIC_KUBECONFIG + "-" + UUID.randomUUID().toString().substring(0, 8);
        genericKubeconfigs.add(name);
        if (shoot != null) {
          shoot.publishGenericKubeconfig(name);
        }
        patch
            .withObject("/metadata/annotations")
            .put(GENERIC_KUBECONFIG + ".secret.gardener.cloud/name", name);
      }
      updateCluster(patch.toString());
      while (!phase.changesBundle() && genericKubeconfigs.size() > 1) {
        api.get(Kinds.SECRETS, new ObjectKey(namespace(), genericKubeconfigs.remove(0)))
            .ifPresent(api::delete);
      }
    }
  }

  /** The kubeconfig that extensions get for the shoot. */
  Path kubeconfigOf(LocalApiServer server) {
    return server.kubeconfig();
  }

  final Optional<Cluster> cluster() {
    return api.get(CLUSTERS, ObjectKey.clusterScoped(namespace()));
  }

  /** The Cluster of a small shoot that is being created, with a patch applied. */
  static ObjectNode newCluster(String namespace, String shootName, String patch) {
    return MergePatch.apply(
        Yaml.object(CLUSTER.formatted(namespace, shootName, uidOf(namespace))), Yaml.object(patch));
  }

  final String shootUid() {
    return uidOf(namespace());
  }

  private static String uidOf(String namespace) {
    return UUID.nameUUIDFromBytes(namespace.getBytes(UTF_8)).toString();
  }

  /** Deletes the Cluster, if there is one. */
  public final void deleteCluster() {
    cluster().ifPresent(api::delete);
  }

  /** Sends a merge patch with no guard, as the gardenlet and other writers do. */
  @CanIgnoreReturnValue
  final <R extends ApiObject> R merge(
      ResourceKind<R> kind, ObjectKey key, String subresource, ObjectNode patch) {
    String answer =
        api.send(
            "PATCH",
            kind.path(key) + subresource,
            "application/merge-patch+json",
            Json.text(patch));
    return kind.type().cast(kind.decode(RawJson.of(answer)));
  }

  /**
   * Deletes the Cluster and what was deployed, and gives the shoot up. The namespace stays, since
   * nothing here could empty it.
   */
  @Override
  public void close() {
    synchronized (this) {
      if (resourceManager != null) {
        resourceManager.close();
      }
      resourceManager = null;
      if (machineManager != null) {
        machineManager.close();
        machineMigration().clear();
      }
      machineManager = null;
    }
    synchronized (shootLock) {
      if (shoot != null) {
        shoot.close();
      }
      shoot = null;
    }
    deleteCluster();
  }
}

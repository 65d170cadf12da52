package dev.trowel.components;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.components.secrets.CaRotation;
import dev.trowel.core.Context;
import dev.trowel.core.client.Source;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The facts about the place that one call deploys to. It asks the server for each at most once. */
final class Site {
  private static final Source<AnyObject> GARDENS =
      Source.all(
          ResourceKind.untyped("operator.gardener.cloud", "v1alpha1", "Garden", "gardens", false));

  final Context context;
  final String namespace;
  final boolean scaledDown;
  private final ExtensionClass extensionClass;
  private final Supplier<String> seedVersion = Suppliers.memoize(this::readSeedVersion);
  private final Map<List<Object>, Optional<? extends HasMetadata>> read = new HashMap<>();

  Site(ExtensionResource<?, ?> resource, Context context, boolean scaledDown) {
    this.context = context;
    this.namespace = resource.namespace();
    this.scaledDown = scaledDown;
    this.extensionClass = resource.extensionClass();
  }

  boolean hasShoot() {
    return context.findCluster().isPresent();
  }

  /** Whether a resource manager runs for these objects. */
  boolean serves(ManagedObjects objects) {
    return !objects.isForShoot() || (hasShoot() && !scaledDown);
  }

  /** Whether there is a shoot whose API server and resource manager can be relied on. */
  boolean isShootAwake() {
    return hasShoot() && !scaledDown && !cluster(Cluster::isHibernationEnabled);
  }

  /** Whether there is a Cluster, and a condition holds for it. */
  boolean cluster(Predicate<Cluster> condition) {
    return context.findCluster().filter(condition).isPresent();
  }

  String seedVersion() {
    return seedVersion.get();
  }

  /** The Kubernetes version that components act on: the shoot's, or without one the seed's. */
  String targetVersion() {
    return shoot().flatMap(Shoot::kubernetesVersion).orElseGet(seedVersion);
  }

  CaRotation rotation() {
    if (extensionClass.equals(ExtensionClass.GARDEN) && context.seed().serves(GARDENS)) {
      return context.seed().list(GARDENS).findFirst().map(CaRotation::of).orElse(CaRotation.none());
    }
    return shoot().map(CaRotation::of).orElse(CaRotation.none());
  }

  <T extends HasMetadata> Optional<T> get(Class<T> type, String name) {
    return read.computeIfAbsent(
            List.of(type, name), key -> context.seed().get(type, new ObjectKey(namespace, name)))
        .map(type::cast);
  }

  private Optional<Shoot> shoot() {
    return context.findCluster().flatMap(Cluster::shoot);
  }

  private String readSeedVersion() {
    return context
        .findCluster()
        .flatMap(Cluster::seed)
        .flatMap(seed -> seed.field(String.class, "status", "kubernetesVersion"))
        .orElseGet(
            () ->
                Json.read(
                        context.seed().send("GET", "/version", "application/json", null),
                        JsonNode.class)
                    .path("gitVersion")
                    .asText());
  }
}

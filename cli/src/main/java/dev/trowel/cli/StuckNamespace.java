package dev.trowel.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.trowel.actuators.internal.pool.DeploymentHealth;
import dev.trowel.components.internal.Owner;
import dev.trowel.components.managed.ManagedResource;
import dev.trowel.core.client.Source;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.diagnosis.Diagnosis;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.kinds.Worker;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What the unfinished objects of one namespace may be waiting for. Each thing is read once, and
 * only if an object needs it.
 */
final class StuckNamespace implements Diagnosis.Site {
  private static final ResourceKind<AnyObject> CLUSTERS = ResourceKind.untyped(Cluster.class);
  private static final Source<AnyObject> DEPLOYMENTS =
      Source.all(
          ResourceKind.untyped(
              "machine.sapcloud.io", "v1alpha1", "MachineDeployment", "machinedeployments", true));

  /** Gardener's own are the most, and no extension waits for them. */
  private static final Source<ManagedResource> OF_EXTENSIONS =
      Source.all(ManagedResource.class).labelled("origin!=gardener");

  /** These wait for a cloud, so another extension's ManagedResource would only mislead. */
  private static final Set<String> CLOUD_KINDS =
      Set.of("Infrastructure", "DNSRecord", "BackupBucket", "BackupEntry", "Bastion");

  private final SeedReader seed;
  private final String name;
  private final Supplier<Boolean> ofShoot = Suppliers.memoize(this::readRole);
  private final Supplier<Optional<Optional<Cluster>>> cluster =
      Suppliers.memoize(this::readCluster);
  private final Supplier<List<ManagedResource>> resources = Suppliers.memoize(this::readResources);

  StuckNamespace(SeedReader seed, String name) {
    this.seed = seed;
    this.name = name;
  }

  @Override
  public boolean belongsToShoot() {
    return ofShoot.get();
  }

  @Override
  public Optional<Cluster> cluster() {
    return cluster
        .get()
        .map(
            found ->
                found.orElseThrow(
                    () -> new ExtensionException("Cluster " + name + " does not exist")));
  }

  /** The unready MachineDeployments of a Worker, or the ManagedResources of another object. */
  List<String> awaitedBy(ExtensionResource<?, ?> resource) {
    if (resource instanceof Worker) {
      return seed.list(DEPLOYMENTS.in(name), each -> true).orElse(List.of()).stream()
          .flatMap(each -> describe(each, StuckNamespace::whyMachinesAreNotReady))
          .toList();
    }
    return CLOUD_KINDS.contains(resource.getKind())
        ? List.of()
        : resources.get().stream()
            .filter(each -> !Owner.isForAnother(each.labels(), resource))
            .flatMap(each -> describe(each, StuckNamespace::whyNotRolledOut))
            .toList();
  }

  private static <T extends ApiObject> Stream<String> describe(
      T object, Function<T, Optional<String>> whyNotReady) {
    Optional<String> reason;
    try {
      reason = whyNotReady.apply(object);
    } catch (ExtensionException malformed) {
      reason = Optional.of(Failure.messageOf(malformed));
    }
    String state = object.isDeleting() ? "is still being deleted" : "is not ready";
    return reason
        .or(
            () ->
                Optional.of("it has the finalizers " + object.finalizers())
                    .filter(it -> object.isDeleting()))
        .map(why -> "%s %s %s: %s".formatted(object.getKind(), object.name(), state, why))
        .stream();
  }

  /** A failed apply leaves the observed generation behind, which alone would hide the reason. */
  private static Optional<String> whyNotRolledOut(ManagedResource resource) {
    return resource
        .condition("ResourcesApplied")
        .filter(applied -> !applied.status().equals(ConditionStatus.TRUE))
        .map(applied -> applied.reason() + ": " + applied.message())
        .or(resource::reasonUnhealthy)
        .or(
            () ->
                resource
                    .condition("ResourcesProgressing")
                    .filter(progressing -> progressing.status().equals(ConditionStatus.TRUE))
                    .map(Condition::message));
  }

  private static Optional<String> whyMachinesAreNotReady(AnyObject deployment) {
    int wanted = deployment.field(Integer.class, "spec", "replicas").orElse(0);
    int updated = deployment.field(Integer.class, "status", "updatedReplicas").orElse(0);
    int available = deployment.field(Integer.class, "status", "availableReplicas").orElse(0);
    int present = deployment.field(Integer.class, "status", "replicas").orElse(0);
    String counts =
        "%s machines are wanted, %s exist, %s are updated and %s available"
            .formatted(wanted, present, updated, available);
    return DeploymentHealth.firstReasonUnhealthy(List.of(deployment))
        .map(problem -> problem + " (" + counts + ")")
        .or(
            () ->
                Optional.of(counts)
                    .filter(it -> Math.min(updated, available) < wanted || present > wanted));
  }

  /** Without the right to read Namespaces, Gardener's naming decides. */
  private boolean readRole() {
    return seed.read(
            "get",
            Kinds.NAMESPACES,
            api -> api.get(Kinds.NAMESPACES, ObjectKey.clusterScoped(name)))
        .flatMap(found -> found)
        .map(namespace -> "shoot".equals(namespace.labels().get("gardener.cloud/role")))
        .orElse(name.startsWith("shoot-"));
  }

  /** Empty if the read is refused, and holds nothing if there is no such Cluster. */
  private Optional<Optional<Cluster>> readCluster() {
    return seed.read(
        "get",
        CLUSTERS,
        api -> api.get(CLUSTERS, ObjectKey.clusterScoped(name)).map(this::withShootOnly));
  }

  /** The CloudProfile is nearly all of a Cluster, and no decision reads it. */
  private Cluster withShootOnly(AnyObject whole) {
    ObjectNode small = Json.object();
    small.putObject("metadata").put("name", name);
    whole
        .field(JsonNode.class, "spec", "shoot")
        .ifPresent(shoot -> small.putObject("spec").set("shoot", shoot));
    return ResourceKind.of(Cluster.class).read(small);
  }

  private List<ManagedResource> readResources() {
    return seed.list(OF_EXTENSIONS.in(name), each -> true).orElse(List.of());
  }
}

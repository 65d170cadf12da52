package dev.trowel.healthcheck;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.trowel.core.internal.shared.workload.ManagedResourceHealth;
import dev.trowel.core.internal.shared.workload.Workloads;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Ready-made checks for workloads and ManagedResources, as in {@code
 * HealthChecks.inSeed().deployment("csi-driver")}. An object that does not exist is unhealthy. An
 * object whose controller has not yet seen its current spec is progressing, for five minutes.
 * Otherwise Gardener's rules apply.
 */
public final class HealthChecks {
  private static final Duration TIME_TO_OBSERVE = Duration.ofMinutes(5);
  private static final ResourceKind<AnyObject> MANAGED_RESOURCES =
      ResourceKind.untyped(
          "resources.gardener.cloud", "v1alpha1", "ManagedResource", "managedresources", true);

  /** Null for the seed. */
  private final @Nullable String shootNamespace;

  private HealthChecks(@Nullable String shootNamespace) {
    this.shootNamespace = shootNamespace;
  }

  /** Returns the checks for objects in the seed, in the namespace of the extension object. */
  public static HealthChecks inSeed() {
    return new HealthChecks(null);
  }

  /** Returns the checks for objects in a namespace of the shoot. */
  public static HealthChecks inShoot(String namespace) {
    return new HealthChecks(requireNonNull(namespace, "namespace"));
  }

  /**
   * Checks that a Deployment is {@code Available}, has not stopped progressing, and has no {@code
   * ReplicaFailure}.
   */
  public <R extends ExtensionResource<?, ?>> HealthCheck<R> deployment(String name) {
    return workload(Deployment.class, name);
  }

  /** Checks that all replicas of a StatefulSet are ready, whatever their revision. */
  public <R extends ExtensionResource<?, ?>> HealthCheck<R> statefulSet(String name) {
    return workload(StatefulSet.class, name);
  }

  /**
   * Checks that a DaemonSet has a pod on each of its nodes and on no other, and that all pods are
   * available. During a rolling update, {@code maxUnavailable} pods may be unavailable.
   */
  public <R extends ExtensionResource<?, ?>> HealthCheck<R> daemonSet(String name) {
    return workload(DaemonSet.class, name);
  }

  /**
   * Checks that gardener-resource-manager has applied the current spec of a ManagedResource, and
   * finds its objects healthy.
   */
  public <R extends ExtensionResource<?, ?>> HealthCheck<R> managedResource(String name) {
    return of(MANAGED_RESOURCES, name, HealthChecks::ofManagedResource);
  }

  private <R extends ExtensionResource<?, ?>> HealthCheck<R> workload(
      Class<? extends HasMetadata> type, String name) {
    return of(ResourceKind.untyped(type), name, HealthChecks::ofWorkload);
  }

  private static Health ofWorkload(AnyObject object) {
    return unobserved(object)
        .or(
            () ->
                Workloads.reasonUnhealthy(object.getKind(), object.json())
                    .map(reason -> Health.unhealthy(object + " " + reason)))
        .orElseGet(Health::healthy);
  }

  private static Optional<Health> unobserved(AnyObject object) {
    return Workloads.unobserved(object.json())
        .map(reason -> Health.progressing(object + " " + reason, TIME_TO_OBSERVE));
  }

  private static Health ofManagedResource(AnyObject object) {
    return unobserved(object)
        .or(() -> ManagedResourceHealth.notHealthy(object).map(Health::unhealthy))
        .orElseGet(Health::healthy);
  }

  private <R extends ExtensionResource<?, ?>> HealthCheck<R> of(
      ResourceKind<AnyObject> kind, String name, Function<AnyObject, Health> judge) {
    requireNonNull(name, "name");
    return (resource, surroundings) -> {
      ObjectKey key = new ObjectKey(requireNonNullElse(shootNamespace, resource.namespace()), name);
      return (shootNamespace == null ? surroundings.seed() : surroundings.shoot())
          .get(kind, key)
          .map(judge)
          .orElseGet(() -> Health.unhealthy(kind.kind() + " " + key + " does not exist"));
    };
  }
}

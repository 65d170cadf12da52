package dev.trowel.components.managed;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.shared.workload.ManagedResourceHealth;
import dev.trowel.core.model.Condition;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Optional;

/**
 * A ManagedResource as it is stored in the seed. It names Secrets that hold manifests, and
 * gardener-resource-manager reports in its status what became of the manifests. To write a
 * ManagedResource, describe it with {@link ManagedObjects}.
 */
@Group("resources.gardener.cloud")
@Version("v1alpha1")
public final class ManagedResource extends ApiObject implements Namespaced {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  ManagedResource(AnyObject source) {
    super(source);
  }

  /**
   * Returns which resource manager applies it: {@code seed} for the seed's, empty for the shoot's.
   */
  public Optional<String> resourceClass() {
    return field(String.class, "spec", "class").filter(name -> !name.isEmpty());
  }

  /** Returns the names of the Secrets that hold its manifests. */
  public List<String> secretNames() {
    return list(LocalObjectReference.class, "spec", "secretRefs").stream()
        .map(LocalObjectReference::getName)
        .filter(name -> name != null && !name.isEmpty())
        .toList();
  }

  /** Returns whether its objects stay when it is deleted. */
  public boolean keepsObjects() {
    return field(Boolean.class, "spec", "keepObjects").orElse(false);
  }

  /**
   * Returns the objects that the resource manager has applied for it, and would delete with it.
   * Each has only its API version, kind, namespace and name.
   */
  public List<AnyObject> appliedObjects() {
    return list(ObjectNode.class, "status", "resources").stream()
        .map(
            entry -> {
              ObjectNode object = entry.deepCopy().retain("apiVersion", "kind");
              object.set("metadata", entry.retain("namespace", "name"));
              return AnyObject.of(object);
            })
        .toList();
  }

  /** Returns the condition of a type, such as {@code ResourcesHealthy}, if it has been reported. */
  public Optional<Condition> condition(String type) {
    return list(Condition.class, "status", "conditions").stream()
        .filter(condition -> condition.type().equals(type))
        .findFirst();
  }

  /** Returns why its current objects are not all applied and healthy; empty if they are. */
  public Optional<String> reasonUnhealthy() {
    return ManagedResourceHealth.notHealthy(this);
  }

  /**
   * Returns the {@link #reasonUnhealthy}, or else why a rollout is unfinished; empty if all is
   * done.
   */
  public Optional<String> reasonNotRolledOut() {
    return ManagedResourceHealth.notRolledOut(this);
  }

  Optional<String> reasonNotApplied() {
    return ManagedResourceHealth.notApplied(this);
  }

  /** The message of the condition ResourcesApplied, if it has one of these reasons. */
  Optional<String> applyMessage(String... reasons) {
    return condition("ResourcesApplied")
        .filter(applied -> List.of(reasons).contains(applied.reason()))
        .map(Condition::message);
  }

  /** As Gardener's messages name one. */
  static String describe(ObjectKey key) {
    return "managed resource " + key;
  }
}

package dev.trowel.webhook.edit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.trowel.core.error.ExtensionException;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetSpec;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Edits a list whose items have names, as in {@code Items.env(container).put(variable)}. Changes go
 * straight to the object that holds the list. Not thread-safe.
 */
public final class Items<T> {
  private final String noun;
  private final ListField<T> field;
  private final Function<? super T, @Nullable String> nameOf;

  private Items(String noun, ListField<T> field, Function<? super T, @Nullable String> nameOf) {
    this.noun = noun;
    this.field = field;
    this.nameOf = nameOf;
  }

  /** Returns the items of any modifiable list, as in {@code Items.of(files, File::path)}. */
  public static <T> Items<T> of(List<T> list, Function<? super T, @Nullable String> nameOf) {
    return new Items<>("item", ListField.of(list), nameOf);
  }

  /** Returns the containers of a pod, without its init containers. */
  public static Items<Container> containers(PodSpec pod) {
    return new Items<>(
        "container", new ListField<>(pod::getContainers, pod::setContainers), Container::getName);
  }

  /** Returns the containers of a Deployment's pods. */
  public static Items<Container> containers(Deployment deployment) {
    return containers(deployment.getSpec().getTemplate().getSpec());
  }

  /** Returns the volumes of a pod. */
  public static Items<Volume> volumes(PodSpec pod) {
    return new Items<>(
        "volume", new ListField<>(pod::getVolumes, pod::setVolumes), Volume::getName);
  }

  /** Returns the volumes of a Deployment's pods. */
  public static Items<Volume> volumes(Deployment deployment) {
    return volumes(deployment.getSpec().getTemplate().getSpec());
  }

  /** Returns the environment variables of a container. */
  public static Items<EnvVar> env(Container container) {
    return new Items<>(
        "variable", new ListField<>(container::getEnv, container::setEnv), EnvVar::getName);
  }

  /** Returns the mounts of a container, by the volume's name and not by path. */
  public static Items<VolumeMount> mounts(Container container) {
    return new Items<>(
        "mount",
        new ListField<>(container::getVolumeMounts, container::setVolumeMounts),
        VolumeMount::getName);
  }

  /** Returns the volume claim templates of a StatefulSet. */
  public static Items<PersistentVolumeClaim> claims(StatefulSet set) {
    StatefulSetSpec spec = set.getSpec();
    return new Items<>(
        "claim",
        new ListField<>(spec::getVolumeClaimTemplates, spec::setVolumeClaimTemplates),
        claim -> claim.getMetadata() == null ? null : claim.getMetadata().getName());
  }

  /** Returns the container policies of a VerticalPodAutoscaler, by {@code containerName}. */
  public static Items<JsonNode> containerPolicies(ObjectNode autoscaler) {
    return new Items<>(
        "container policy",
        new ListField<JsonNode>(
            () -> autoscaler.at("/spec/resourcePolicy/containerPolicies").valueStream().toList(),
            policies ->
                autoscaler
                    .withObject("/spec/resourcePolicy")
                    .putArray("containerPolicies")
                    .addAll(policies)),
        policy -> policy.path("containerName").textValue());
  }

  /** Returns the items, as an unmodifiable copy of the list. */
  public List<T> list() {
    return List.copyOf(field.read());
  }

  /** Returns the first item with this name. */
  public Optional<T> find(String name) {
    return field.read().stream().filter(named(name)).findFirst();
  }

  /**
   * Returns the first item with this name.
   *
   * @throws ExtensionException if there is none
   */
  public T get(String name) {
    return find(name)
        .orElseThrow(
            () ->
                new ExtensionException(
                    "no %s is named \"%s\"; there are %s"
                        .formatted(noun, name, field.read().stream().map(nameOf).toList())));
  }

  /** Replaces the first item of the same name as a whole, or else adds this one at the end. */
  public Items<T> put(T item) {
    field.edit(
        items -> {
          int index = Iterables.indexOf(items, named(nameOf.apply(item))::test);
          if (index < 0) {
            items.add(item);
          } else {
            items.set(index, item);
          }
        });
    return this;
  }

  /** Adds an item at the end, unless one has its name. */
  public Items<T> putIfAbsent(T item) {
    return field.read().stream().anyMatch(named(nameOf.apply(item))) ? this : put(item);
  }

  /** Removes every item with this name. */
  public Items<T> remove(String name) {
    field.edit(items -> items.removeIf(named(name)));
    return this;
  }

  private Predicate<T> named(@Nullable String name) {
    return item -> Objects.equals(nameOf.apply(item), name);
  }
}

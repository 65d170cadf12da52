package dev.trowel.components.access;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.api.model.VolumeProjection;
import io.fabric8.kubernetes.api.model.VolumeProjectionBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The kubeconfig that Gardener keeps in each shoot's control plane. It has the server, the CA and
 * the path of a token, which each pod brings from its own {@link ShootAccess}.
 */
public final class GenericKubeconfig {
  /** Where containers find the kubeconfig and the token. */
  public static final String DIRECTORY = "/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig";

  /** The file to give to a program's {@code --kubeconfig}. */
  public static final String PATH = DIRECTORY + "/kubeconfig";

  private static final String VOLUME = "kubeconfig";

  private GenericKubeconfig() {}

  /**
   * Adds the volume {@code kubeconfig} to a pod, and mounts it. A volume or mount with that name is
   * replaced. {@link ShootAccess#inject} does this with the right names.
   *
   * @param containers the names of those that get it, if the pod has them; empty means all, init
   *     containers included
   */
  public static void inject(
      PodSpec pod, String genericSecretName, String accessSecretName, List<String> containers) {
    Volume volume =
        new VolumeBuilder()
            .withName(VOLUME)
            .withNewProjected()
            .withDefaultMode(0644)
            .withSources(source(genericSecretName, "kubeconfig"), source(accessSecretName, "token"))
            .endProjected()
            .build();
    pod.setVolumes(put(pod.getVolumes(), volume, Volume::getName));
    containers(pod)
        .filter(container -> containers.isEmpty() || containers.contains(container.getName()))
        .forEach(
            container ->
                container.setVolumeMounts(
                    put(container.getVolumeMounts(), mount(), VolumeMount::getName)));
  }

  static List<String> containerNames(PodSpec pod) {
    return containers(pod).map(Container::getName).toList();
  }

  private static Stream<Container> containers(PodSpec pod) {
    return Stream.concat(
            Stream.ofNullable(pod.getInitContainers()), Stream.ofNullable(pod.getContainers()))
        .flatMap(List::stream);
  }

  private static VolumeProjection source(String secret, String key) {
    return new VolumeProjectionBuilder()
        .withNewSecret()
        .withName(secret)
        .withOptional(false)
        .addNewItem()
        .withKey(key)
        .withPath(key)
        .endItem()
        .endSecret()
        .build();
  }

  private static VolumeMount mount() {
    return new VolumeMountBuilder()
        .withName(VOLUME)
        .withMountPath(DIRECTORY)
        .withReadOnly(true)
        .build();
  }

  /** A copy, since the author's list may be immutable or shared. */
  private static <T> List<T> put(@Nullable List<T> list, T element, Function<T, String> name) {
    List<T> copy = new ArrayList<>(requireNonNullElse(list, List.of()));
    int index = copy.stream().map(name).toList().indexOf(VOLUME);
    if (index < 0) {
      copy.add(element);
    } else {
      copy.set(index, element);
    }
    return copy;
  }
}

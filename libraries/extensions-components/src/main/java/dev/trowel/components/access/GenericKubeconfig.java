package dev.trowel.components.access;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.partitioningBy;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import dev.trowel.components.checksum.Checksums;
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
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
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
   * Adds a volume with the kubeconfig and a token to a pod, and mounts it. The first access Secret
   * of a pod gets the volume {@code kubeconfig}, which replaces any other of that name. Each
   * further one gets a volume of its own. {@link ShootAccess#inject} does this with the right
   * names.
   *
   * @param containers the names of the containers that get the mount, if the pod has them; empty
   *     means all, init containers included
   * @throws IllegalArgumentException if an earlier token would be left to no container, since each
   *     container can mount only one
   */
  public static void inject(
      PodSpec pod, String genericSecretName, String accessSecretName, List<String> containers) {
    Map<Boolean, List<Container>> chosen =
        containers(pod)
            .collect(
                partitioningBy(it -> containers.isEmpty() || containers.contains(it.getName())));
    List<Container> targets = chosen.getOrDefault(true, List.of());
    Map<String, String> tokens = tokensByVolume(pod);
    tokens.forEach(
        (volume, secret) ->
            checkArgument(
                secret.equals(accessSecretName)
                    || !isMounted(volume, targets)
                    || isMounted(volume, chosen.getOrDefault(false, List.of())),
                "%s would replace %s in all containers that have it; name the containers for each",
                accessSecretName,
                secret));
    String name = volumeName(tokens, accessSecretName);
    Volume volume =
        new VolumeBuilder()
            .withName(name)
            .withNewProjected()
            .withDefaultMode(0644)
            .withSources(source(genericSecretName, "kubeconfig"), source(accessSecretName, "token"))
            .endProjected()
            .build();
    pod.setVolumes(put(pod.getVolumes(), volume, it -> name.equals(it.getName())));
    for (Container container : targets) {
      container.setVolumeMounts(
          put(
              container.getVolumeMounts(),
              mount(name),
              it -> name.equals(it.getName()) || DIRECTORY.equals(it.getMountPath())));
    }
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

  /** The access Secret of each volume that an earlier injection has added. */
  private static Map<String, String> tokensByVolume(PodSpec pod) {
    Map<String, String> tokens = new TreeMap<>();
    for (Volume volume : requireNonNullElse(pod.getVolumes(), List.<Volume>of())) {
      Stream.ofNullable(volume.getProjected())
          .flatMap(projected -> projected.getSources().stream())
          .flatMap(source -> Stream.ofNullable(source.getSecret()))
          .flatMap(secret -> Stream.ofNullable(secret.getName()))
          .filter(secret -> secret.startsWith(ShootAccess.PREFIX))
          .filter(secret -> Strings.nullToEmpty(volume.getName()).startsWith(VOLUME))
          .forEach(secret -> tokens.put(volume.getName(), secret));
    }
    return tokens;
  }

  /** A Secret's name may be too long for a volume, or have dots, so a digest stands for it. */
  private static String volumeName(Map<String, String> tokens, String accessSecretName) {
    return tokens.getOrDefault(VOLUME, accessSecretName).equals(accessSecretName)
        ? VOLUME
        : VOLUME + "-" + Checksums.sha256(accessSecretName).substring(0, 8);
  }

  private static boolean isMounted(String volume, List<Container> containers) {
    return containers.stream()
        .flatMap(container -> Stream.ofNullable(container.getVolumeMounts()))
        .flatMap(List::stream)
        .anyMatch(
            mount -> volume.equals(mount.getName()) && DIRECTORY.equals(mount.getMountPath()));
  }

  private static VolumeMount mount(String volume) {
    return new VolumeMountBuilder()
        .withName(volume)
        .withMountPath(DIRECTORY)
        .withReadOnly(true)
        .build();
  }

  /** A copy, since the author's list may be immutable or shared. */
  private static <T> List<T> put(@Nullable List<T> list, T element, Predicate<T> replaced) {
    List<T> copy = new ArrayList<>(requireNonNullElse(list, List.of()));
    int index = Iterables.indexOf(copy, replaced::test);
    copy.removeIf(replaced);
    copy.add(index < 0 ? copy.size() : index, element);
    return copy;
  }
}

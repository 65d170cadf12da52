package dev.trowel.maintenance.decision;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.resource.ApiObject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The versions that a profile offers, decoded once for any number of Shoots. Immutable. */
public final class Profile {
  record Image(String name, Strategy updateStrategy, List<Offer> versions) {
    Image {
      name = requireNonNullElse(name, "");
      updateStrategy = requireNonNullElse(updateStrategy, Strategy.MAJOR);
      versions = Offers.ascending(versions);
    }
  }

  record Kubernetes(List<Offer> versions) {
    Kubernetes {
      versions = Offers.ascending(versions);
    }
  }

  record Spec(
      @Nullable Kubernetes kubernetes,
      List<Image> machineImages,
      List<CloudProfile.MachineType> machineTypes,
      List<CloudProfile.Capability> machineCapabilities) {}

  private final String name;
  private final Spec spec;
  private final Map<String, CloudProfile.MachineType> machineTypes;
  private final NavigableSet<Instant> dates = new TreeSet<>();

  private Profile(String name, Spec spec) {
    this.name = name;
    this.spec = spec;
    machineTypes =
        spec.machineTypes.stream()
            .collect(toMap(CloudProfile.MachineType::name, type -> type, (first, second) -> first));
    Stream.concat(
            kubernetesVersions().stream(),
            spec.machineImages.stream().flatMap(image -> image.versions.stream()))
        .flatMap(Offer::dates)
        .forEach(dates::add);
  }

  private static Spec specOf(ApiObject source, String... path) {
    String field = String.join(".", path) + ".kubernetes.versions";
    String cause = path.length == 1 ? "Required value" : "Gardener has not filled it in yet";
    return source
        .field(Spec.class, path)
        .filter(found -> found.kubernetes != null && !found.kubernetes.versions.isEmpty())
        .orElseThrow(() -> new ExtensionException(source + ": " + field + ": " + cause));
  }

  /**
   * The versions that a CloudProfile offers.
   *
   * @throws ExtensionException naming the field that is missing or malformed
   */
  public static Profile of(CloudProfile profile) {
    return new Profile(profile.name(), specOf(profile, "spec"));
  }

  /**
   * The versions that a NamespacedCloudProfile offers, as Gardener has merged it with its parent.
   *
   * @throws ExtensionException naming the field that is missing or malformed
   */
  public static Profile of(NamespacedCloudProfile profile) {
    return new Profile(profile.name(), specOf(profile, "status", "cloudProfileSpec"));
  }

  /** The profile's name. */
  public String name() {
    return name;
  }

  /**
   * The first instant, from the given one on, after which some version expires or enters another
   * stage.
   */
  public Optional<Instant> nextChange(Instant from) {
    return Optional.ofNullable(dates.ceiling(from));
  }

  /** This profile with the versions that Gardener may choose and Trowel never does. */
  Profile withUnavailableOffered() {
    UnaryOperator<List<Offer>> offered =
        offers -> offers.stream().map(Offer::neverUnavailable).toList();
    Kubernetes kubernetes = new Kubernetes(offered.apply(kubernetesVersions()));
    List<Image> images =
        images().stream()
            .map(
                image -> new Image(image.name, image.updateStrategy, offered.apply(image.versions)))
            .toList();
    return new Profile(name, new Spec(kubernetes, images, spec.machineTypes, capabilities()));
  }

  List<Offer> kubernetesVersions() {
    return requireNonNull(spec.kubernetes).versions;
  }

  List<Image> images() {
    return spec.machineImages;
  }

  Optional<Image> image(String imageName) {
    return spec.machineImages.stream()
        .filter(image -> image.name.equalsIgnoreCase(imageName))
        .findFirst();
  }

  Optional<CloudProfile.MachineType> machineType(String typeName) {
    return Optional.ofNullable(machineTypes.get(typeName));
  }

  List<CloudProfile.Capability> capabilities() {
    return spec.machineCapabilities;
  }
}

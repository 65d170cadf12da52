package dev.trowel.maintenance.decision;

import static java.util.Objects.requireNonNullElse;

import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.version.Versions;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Which versions of an image a worker pool can run. */
record ImageFilter(
    List<CloudProfile.Capability> capabilities,
    CloudProfile.MachineType machine,
    ShootSpec.Pool pool,
    SemanticVersion image,
    SemanticVersion kubelet) {
  private static final String ARCHITECTURE = "architecture";

  /** The first filter that the version fails, if any. */
  Optional<String> objection(Offer offer) {
    if (!architecturesOf(offer).contains(architecture())) {
      return Optional.of("not built for the architecture " + architecture());
    }
    if (!capabilities.isEmpty()
        && !offer.capabilityFlavors().isEmpty()
        && offer.capabilityFlavors().stream().noneMatch(this::fitsMachine)) {
      return Optional.of("no flavor has the capabilities of the machine type " + machine.name());
    }
    if ((offer.cri().isEmpty() ? List.of(Cri.DEFAULT) : offer.cri())
        .stream().noneMatch(runtime -> runtime.covers(pool.cri()))) {
      return Optional.of("lacks the pool's container runtime");
    }
    if (!offer.allowsKubelet(kubelet)) {
      return Optional.of(
          "needs a kubelet " + offer.kubeletVersionConstraint() + ", not " + kubelet);
    }
    return pool.updatesInPlace() && !allowsInPlace(offer)
        ? Optional.of("cannot be reached by an in-place update from " + image)
        : Optional.empty();
  }

  private String architecture() {
    return Optional.ofNullable(pool.machine().architecture())
        .or(() -> machine.capabilities().getOrDefault(ARCHITECTURE, List.of()).stream().findFirst())
        .orElse(requireNonNullElse(machine.architecture(), "amd64"));
  }

  private List<String> architecturesOf(Offer offer) {
    List<String> stated =
        offer.capabilityFlavors().isEmpty()
            ? capabilities.stream()
                .filter(capability -> capability.name().equals(ARCHITECTURE))
                .flatMap(capability -> capability.values().stream())
                .toList()
            : offer.capabilityFlavors().stream()
                .flatMap(flavor -> flavor.getOrDefault(ARCHITECTURE, List.of()).stream())
                .toList();
    if (!stated.isEmpty()) {
      return stated;
    }
    return offer.architectures().isEmpty() && capabilities.isEmpty()
        ? List.of("amd64")
        : offer.architectures();
  }

  private boolean fitsMachine(Map<String, List<String>> flavor) {
    return capabilities.stream()
        .noneMatch(
            capability ->
                Collections.disjoint(
                    valuesOf(capability, flavor), valuesOf(capability, machine.capabilities())));
  }

  private static List<String> valuesOf(
      CloudProfile.Capability capability, Map<String, List<String>> side) {
    return Optional.ofNullable(side.get(capability.name()))
        .filter(values -> !values.isEmpty())
        .orElse(capability.values());
  }

  private boolean allowsInPlace(Offer offer) {
    Offer.InPlace inPlace = offer.inPlaceUpdates();
    if (inPlace == null || !inPlace.supported()) {
      return false;
    }
    SemanticVersion oldest = inPlace.minVersionForUpdate();
    return offer.version().text().equals(image.text())
        || (oldest != null && Versions.compare(oldest.text(), "<=", image.text()));
  }
}

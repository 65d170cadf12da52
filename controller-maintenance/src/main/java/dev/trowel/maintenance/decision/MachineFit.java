package dev.trowel.maintenance.decision;

import static java.util.Objects.requireNonNullElse;

import dev.trowel.core.model.CloudProfile;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Which versions of an image boot on the machines of a worker pool. */
record MachineFit(
    List<CloudProfile.Capability> capabilities,
    CloudProfile.MachineType machine,
    ShootSpec.Pool pool) {
  private static final String ARCHITECTURE = "architecture";

  /** Why the version does not, if so. */
  Optional<String> reasonAgainst(Offer offer) {
    if (!hasArchitecture(offer)) {
      return Optional.of("not built for the architecture " + architecture());
    }
    if (!capabilities.isEmpty()
        && !offer.capabilityFlavors().isEmpty()
        && offer.capabilityFlavors().stream().noneMatch(this::fitsMachine)) {
      return Optional.of("no flavor has the capabilities of the machine type " + machine.name());
    }
    return Optional.empty();
  }

  boolean hasArchitecture(Offer offer) {
    return architecturesOf(offer).contains(architecture());
  }

  String architecture() {
    return Optional.ofNullable(pool.machine().architecture())
        .or(() -> machine.capabilities().getOrDefault(ARCHITECTURE, List.of()).stream().findFirst())
        .or(
            () ->
                profileArchitectures().size() == 1
                    ? profileArchitectures().stream().findFirst()
                    : Optional.empty())
        .orElse(requireNonNullElse(machine.architecture(), "amd64"));
  }

  private List<String> profileArchitectures() {
    return capabilities.stream()
        .filter(capability -> capability.name().equals(ARCHITECTURE))
        .flatMap(capability -> capability.values().stream())
        .toList();
  }

  private List<String> architecturesOf(Offer offer) {
    List<String> stated =
        offer.capabilityFlavors().isEmpty()
            ? profileArchitectures()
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
}

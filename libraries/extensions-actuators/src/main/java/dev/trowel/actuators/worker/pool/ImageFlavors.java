package dev.trowel.actuators.worker.pool;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.CloudProfile.Capability;
import dev.trowel.kinds.Worker;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Chooses among the flavours of one image version, such as its builds for two architectures. */
public final class ImageFlavors {
  private ImageFlavors() {}

  /**
   * Returns the flavour for a pool's machine type. Of the flavours that the type can run, it is the
   * one whose values come first in the CloudProfile's {@code machineCapabilities}.
   *
   * @param capabilities the values that a flavour supports, by capability; it supports all values
   *     of a capability that it does not name
   * @throws ExtensionException if the profile lacks the machine type, or not exactly one flavour is
   *     the best
   */
  public static <F> F select(
      CloudProfile profile,
      Worker.Pool pool,
      List<F> flavors,
      Function<? super F, Map<String, List<String>>> capabilities) {
    List<Capability> definitions = profile.machineCapabilities();
    Map<String, List<String>> machine =
        profile.machineTypes().stream()
            .filter(type -> type.name().equals(pool.machineType()))
            .findFirst()
            .orElseThrow(
                () -> problem(pool, "machineType: " + profile + " has no " + pool.machineType()))
            .capabilities();
    List<F> left =
        flavors.stream()
            .filter(flavor -> fit(definitions, machine, capabilities.apply(flavor)))
            .toList();
    for (Capability definition : definitions) {
      for (String value : definition.values()) {
        List<F> preferred =
            left.stream()
                .filter(flavor -> values(definition, capabilities.apply(flavor)).contains(value))
                .toList();
        left = preferred.isEmpty() ? left : preferred;
      }
    }
    if (left.size() != 1) {
      throw problem(
          pool,
          left.isEmpty()
              ? "machineImage: no flavor runs on machine type " + pool.machineType()
              : "machineImage: %s flavors suit machine type %s equally; their capabilities in %s must differ"
                  .formatted(left.size(), pool.machineType(), profile));
    }
    return left.get(0);
  }

  private static boolean fit(
      List<Capability> definitions,
      Map<String, List<String>> machine,
      Map<String, List<String>> flavor) {
    return definitions.stream()
        .noneMatch(each -> Collections.disjoint(values(each, machine), values(each, flavor)));
  }

  private static List<String> values(Capability definition, Map<String, List<String>> named) {
    return named.getOrDefault(definition.name(), definition.values());
  }

  private static ExtensionException problem(Worker.Pool pool, String cause) {
    return new ExtensionException("worker pool \"%s\": %s".formatted(pool.name(), cause));
  }
}

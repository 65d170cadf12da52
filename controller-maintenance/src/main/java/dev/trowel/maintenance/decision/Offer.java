package dev.trowel.maintenance.decision;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.trowel.core.version.Versions;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A version of Kubernetes or of a machine image in a profile. The fields from {@code architectures}
 * on are for images.
 */
record Offer(
    SemanticVersion version,
    @Nullable String classification,
    @Nullable Instant expirationDate,
    List<Stage> lifecycle,
    List<String> architectures,
    List<Map<String, List<String>>> capabilityFlavors,
    List<Cri> cri,
    @Nullable String kubeletVersionConstraint,
    @Nullable InPlace inPlaceUpdates) {

  /**
   * Equal versions that are spelled differently are ordered too, so that no choice depends on a
   * list's order.
   */
  static final Comparator<Offer> ORDER =
      Comparator.comparing(Offer::version).thenComparing(offer -> offer.version.text());

  record Stage(@Nullable String classification, @Nullable Instant startTime) {}

  record InPlace(boolean supported, @Nullable SemanticVersion minVersionForUpdate) {}

  Offer {
    checkArgument(version != null, "version: Required value");
    if (kubeletVersionConstraint != null) {
      try {
        Versions.satisfies("0", kubeletVersionConstraint);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("kubeletVersionConstraint", e);
      }
    }
  }

  /** One of preview, supported, deprecated, expired and unavailable. */
  String classAt(Instant now) {
    if (!lifecycle.isEmpty()) {
      return Lists.reverse(lifecycle).stream()
          .filter(stage -> stage.startTime == null || stage.startTime.isBefore(now))
          .findFirst()
          .map(Stage::classification)
          .orElse("unavailable");
    }
    return expirationDate != null && expirationDate.isBefore(now)
        ? "expired"
        : requireNonNullElse(classification, "supported");
  }

  /** This version as Gardener sees it, which chooses one that is unavailable like any other. */
  Offer neverUnavailable() {
    List<Stage> stages =
        lifecycle.isEmpty()
            ? lifecycle
            : Stream.concat(Stream.of(new Stage("supported", null)), lifecycle.stream())
                .map(stage -> new Stage(available(stage.classification), stage.startTime))
                .toList();
    return new Offer(
        version,
        available(classification),
        expirationDate,
        stages,
        architectures,
        capabilityFlavors,
        cri,
        kubeletVersionConstraint,
        inPlaceUpdates);
  }

  private static @Nullable String available(@Nullable String classification) {
    return "unavailable".equals(classification) ? "supported" : classification;
  }

  /** The instants after which the class may be another. */
  Stream<Instant> dates() {
    return Stream.concat(
        Stream.ofNullable(expirationDate),
        lifecycle.stream().flatMap(stage -> Stream.ofNullable(stage.startTime)));
  }

  boolean updatesInPlace() {
    return inPlaceUpdates != null && inPlaceUpdates.supported;
  }

  boolean allowsKubelet(SemanticVersion kubelet) {
    return kubeletVersionConstraint == null
        || Versions.satisfies(kubelet.text(), kubeletVersionConstraint);
  }
}

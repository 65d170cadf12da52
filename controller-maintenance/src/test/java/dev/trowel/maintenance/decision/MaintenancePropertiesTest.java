package dev.trowel.maintenance.decision;

import static dev.trowel.maintenance.Samples.EXPIRED;
import static dev.trowel.maintenance.Samples.NOW;
import static dev.trowel.maintenance.Samples.image;
import static dev.trowel.maintenance.Samples.kubernetes;
import static dev.trowel.maintenance.Samples.pool;
import static dev.trowel.maintenance.Samples.pools;
import static dev.trowel.maintenance.Samples.profile;
import static dev.trowel.maintenance.Samples.shoot;
import static dev.trowel.maintenance.Samples.yaml;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.maintenance.Samples;
import dev.trowel.maintenance.decision.MaintenanceDecision.PassedOver;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * What holds for any Shoot and profile, tried on seeded random ones. Each number of a version is
 * one digit, so text orders them.
 */
class MaintenancePropertiesTest {
  private static final List<String> CLASSES =
      List.of(
          "classification: supported",
          "classification: deprecated",
          "classification: preview",
          EXPIRED,
          "lifecycle: [{classification: supported, startTime: '2099-01-01T00:00:00Z'}]");

  private record Case(
      String settings,
      List<String> pools,
      List<String> kubernetes,
      String strategy,
      List<String> images) {
    MaintenanceDecision decide() {
      return Maintenance.standard()
          .decide(
              shoot(settings, Samples.pools(pools.toArray(String[]::new))),
              profile(
                  Samples.kubernetes(String.join(",", kubernetes)),
                  image(strategy, String.join(",", images))),
              NOW);
    }

    List<String> offersFor(VersionedPart component) {
      return component.isImage() ? images : kubernetes;
    }
  }

  private static final List<Case> CASES =
      IntStream.range(0, 600).mapToObj(seed -> generate(new Random(seed * 7919L))).toList();

  @Test
  void noUpdateIsADowngradeOrLandsOnAnUnreleasedVersion() {
    int moves = 0;
    for (Case example : CASES) {
      MaintenanceDecision decision = example.decide();
      for (Update update : decision.updates().stream().filter(Update::moves).toList()) {
        moves++;
        assertThat(update.to()).as("%s", example).isGreaterThan(update.from());
        // A pool that is held at the control plane's version follows a choice that the owner made.
        boolean followsControlPlane =
            update.component().pool() != null
                && !update.component().isImage()
                && update.to().equals(decision.kubernetesVersion());
        if (!followsControlPlane) {
          assertThat(example.offersFor(update.component()))
              .as("%s", example)
              .filteredOn(offer -> offer.contains(update.to()))
              .singleElement()
              .asString()
              .doesNotContain("preview", "2099");
        }
      }
    }
    assertThat(moves).isGreaterThan(CASES.size());
  }

  @Test
  void kubernetesMovesAtMostOneMinorAndNoPoolPassesTheControlPlane() {
    for (Case example : CASES) {
      MaintenanceDecision decision = example.decide();

      assertThat(decision.updates())
          .as("%s", example)
          .filteredOn(update -> !update.component().isImage())
          .allSatisfy(
              update ->
                  assertThat(
                          SemanticVersion.parse(update.to()).minor()
                              - SemanticVersion.parse(update.from()).minor())
                      .isBetween(0L, 1L));
      assertThat(decision.pools())
          .allSatisfy(
              pool ->
                  assertThat(requireNonNullElse(pool.kubernetesVersion(), ""))
                      .isLessThanOrEqualTo(decision.kubernetesVersion()));
    }
  }

  @Test
  void theOrderOfVersionsAndPoolsDoesNotMatter() {
    Random random = new Random(1);
    for (Case example : CASES) {
      MaintenanceDecision decision = example.decide();
      MaintenanceDecision shuffled =
          new Case(
                  example.settings,
                  shuffled(example.pools, random),
                  shuffled(example.kubernetes, random),
                  example.strategy,
                  shuffled(example.images, random))
              .decide();

      assertThat(shuffled.results())
          .as("%s", example)
          .containsExactlyInAnyOrderElementsOf(decision.results());
      assertThat(shuffled.pools()).containsExactlyInAnyOrderElementsOf(decision.pools());
      assertThat(shuffled.passedOver()).containsExactlyInAnyOrderElementsOf(decision.passedOver());
    }
  }

  @Test
  void everyVersionIsEitherTheCurrentOneOrChosenOrExplained() {
    for (Case example : CASES) {
      MaintenanceDecision decision = example.decide();
      List<String> explained =
          decision.passedOver().stream()
              .filter(passed -> passed.component().equals(VersionedPart.CONTROL_PLANE))
              .map(PassedOver::version)
              .toList();
      String current = yaml(example.settings).at("/spec/kubernetes/version").asText();

      assertThat(explained)
          .as("%s", example)
          .containsExactlyInAnyOrderElementsOf(
              example.kubernetes.stream()
                  .map(offer -> yaml(offer).get("version").asText())
                  .filter(
                      version ->
                          !version.equals(current) && !version.equals(decision.kubernetesVersion()))
                  .toList());
    }
  }

  private static Case generate(Random random) {
    Supplier<String> kubernetes = () -> "1.%d.%d".formatted(random.nextInt(4), random.nextInt(3));
    Supplier<String> image =
        () -> "%d.%d.%d".formatted(1 + random.nextInt(3), random.nextInt(3), random.nextInt(2));
    String controlPlane = kubernetes.get();
    List<String> pools =
        IntStream.range(0, random.nextInt(4))
            .mapToObj(
                i ->
                    "{name: p%d, kubernetes: {version: %s}, machine: {type: m, image: {name: os, version: %s}}}"
                        .formatted(
                            i,
                            random.nextBoolean()
                                ? Collections.min(List.of(controlPlane, kubernetes.get()))
                                : "null",
                            image.get()))
            .toList();
    Function<Supplier<String>, List<String>> offers =
        versions ->
            Stream.generate(versions)
                .limit(12)
                .distinct()
                .map(
                    version ->
                        "{version: %s, %s%s}"
                            .formatted(
                                version,
                                CLASSES.get(random.nextInt(CLASSES.size())),
                                random.nextInt(5) == 0
                                    ? ", kubeletVersionConstraint: '< 1.2'"
                                    : ""))
                .toList();
    return new Case(
        "spec: {kubernetes: {version: %s}, maintenance: {autoUpdate: {kubernetesVersion: %s, machineImageVersion: %s}}}"
            .formatted(controlPlane, random.nextBoolean(), random.nextBoolean()),
        pools,
        offers.apply(kubernetes),
        List.of("patch", "minor", "major").get(random.nextInt(3)),
        offers.apply(image));
  }

  private static List<String> shuffled(List<String> items, Random random) {
    List<String> copy = new ArrayList<>(items);
    Collections.shuffle(copy, random);
    return copy;
  }
}

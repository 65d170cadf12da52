package dev.trowel.seed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.core.json.Json;
import dev.trowel.core.model.Seed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeedDecisionsTest {
  @TempDir Path directory;

  private static Seed seed(String yaml) {
    return Json.read(Landscape.yaml(yaml).toString(), Seed.class);
  }

  @Test
  void aDeletionTriggersEvenAlongWithAStatusChangeAndAStatusAloneDoesNot() {
    Seed before = seed("{metadata: {name: a}, status: {observedGeneration: 1}}");
    assertThat(
            SeedReconciler.triggers(
                before, seed("{metadata: {name: a}, status: {observedGeneration: 2}}")))
        .isFalse();
    assertThat(
            SeedReconciler.triggers(
                before,
                seed(
                    "{metadata: {name: a, deletionTimestamp: '2026-01-01T00:00:00Z'}, status:"
                        + " {observedGeneration: 2}}")))
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource({"250,10,240", "1Gi,512Mi,512Mi", "1,100m,900m"})
  void allocatableIsExact(String total, String reserved, String left) {
    assertThat(Capacity.of(Map.of("x", total), Map.of("x", reserved)).allocatable())
        .isEqualTo(Map.of("x", left));
  }

  @Test
  void aLongListOfBlockersFitsAnEvent() {
    assertThat(
            DeletionGuards.blockedBy(
                "Shoots", IntStream.range(0, 500).mapToObj(i -> "garden/s" + i).toList()))
        .hasSizeLessThanOrEqualTo(1024)
        .endsWith(" ...]");
  }

  @Test
  void aGardenClientNeedsNoCertificate() {
    assertThat(SeedStatus.certificateExpiry(io.fabric8.kubernetes.client.Config.empty())).isEmpty();
  }

  private static SeedController.Builder controller() {
    return SeedController.builder(SeedClientProvider.inCluster(), "a");
  }

  @Test
  void theSampleConfigIsAccepted() {
    assertThat(
            controller()
                .configFile(Path.of(System.getProperty("trowel.root"), "examples/seed/config.yaml"))
                .build()
                .name())
        .isEqualTo("seed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "syncPeriod: soon | syncPeriod",
        "syncPeriods: 1m | syncPeriods",
        "reserved: {shoots: 1} | reserved.shoots: reserved without capacity",
        "imageVector: absent.yaml | imageVector",
        "bootstrap: {groups: [{name: a, files: [absent.yaml]}]} | bootstrap.groups[0]",
        "bootstrap: {groups: [{name: a, dependsOn: [a]}]} | in a circle"
      })
  void aWrongConfigNamesTheFileAndTheKey(String text, String key) throws IOException {
    Path file = Files.writeString(directory.resolve("config.yaml"), text);
    assertThatThrownBy(() -> controller().configFile(file))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(file.toString(), key);
  }
}

package dev.trowel.csimigration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.core.model.Cluster;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsiConditionsTest {
  @ParameterizedTest
  @CsvSource({
    "1.17.9,true,false,false",
    "1.9.0,false,false,false",
    "1.18.0,false,true,false",
    "v1.18.5-rc.1,false,true,false",
    "1.18.5,true,true,true",
    "1.19.0,false,true,true"
  })
  void aPatchOfTheMigrationMinorIsNotPastIt(
      String version, boolean marked, boolean useCsi, boolean complete) {
    assertThat(CsiConditions.of(cluster(version, marked, "1.30"), "1.18"))
        .isEqualTo(new CsiConditions(useCsi, complete));
  }

  @Test
  void aShootsOwnVersionCountsOnlyWhereItIsAskedFor() {
    assertThat(CsiConditions.withOverride(cluster("1.19.0", false, "1.20"), "1.18"))
        .isEqualTo(new CsiConditions(false, false));
    assertThatThrownBy(() -> CsiConditions.withOverride(cluster("1.19.0", false, "soon"), "1.18"))
        .hasMessageContaining("\"soon\" is not a version");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "1,18", "1.x", ""})
  void aMistypedVersionIsRefusedAtOnce(String version) {
    assertThatThrownBy(() -> CsiMigrationController.builder("acme", version))
        .hasMessageContaining("must be major.minor");
  }

  private static Cluster cluster(String version, boolean marked, String override) {
    return new KubernetesSerialization()
        .unmarshal(
            """
            metadata: {annotations: {%s: "false"}}
            spec: {shoot: {metadata: {annotations: {%s: "%s"}}, spec: {kubernetes: {version: "%s"}}}}
            """
                .formatted(
                    marked ? CsiConditions.NEEDS_COMPLETE : "other",
                    CsiConditions.VERSION_OVERRIDE,
                    override,
                    version),
            Cluster.class);
  }
}

package dev.trowel.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The build must not fall back to the kit's open CRDs unnoticed, since those accept any field. */
@WithSeed
class GardenersCrdsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "workers.extensions.gardener.cloud",
        "managedresources.resources.gardener.cloud",
        "machinedeployments.machine.sapcloud.io"
      })
  void theTestsRunOnGardenersCrdsWhereTheyArePresent(String name, TestSeed seed) {
    assumeTrue(
        Files.exists(Path.of(System.getProperty("trowel.shared"))),
        "Gardener's CRDs are not beside the checkout");
    assumeFalse("".equals(System.getProperty("trowel.crds")), "-Dtrowel.crds= switched them off");

    var crd = seed.client().apiextensions().v1().customResourceDefinitions().withName(name).get();

    assertThat(crd).isNotNull();
    var schema = crd.getSpec().getVersions().get(0).getSchema().getOpenAPIV3Schema();
    assertThat(schema.getXKubernetesPreserveUnknownFields()).isNull();
    assertThat(schema.getProperties().get("spec").getProperties()).isNotEmpty();
  }
}

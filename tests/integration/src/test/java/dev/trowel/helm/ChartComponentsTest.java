package dev.trowel.helm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.components.Components;
import dev.trowel.components.image.ImageVector;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.kinds.Extension;
import dev.trowel.kinds.ExtensionController;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@WithSeed
class ChartComponentsTest {
  private static final HelmChart SAMPLE = HelmChart.load("charts/sample");
  private static final Components<Extension> COMPONENTS =
      Components.<Extension>named("sample")
          .images(
              ImageVector.parse(
                  "images",
                  """
                  images:
                    - {name: agent, repository: example.com/agent, tag: old, runtimeVersion: "< 1.33"}
                    - {name: agent, repository: example.com/agent, tag: new, runtimeVersion: ">= 1.33"}
                    - {name: cache, repository: example.com/cache, tag: v1}
                  """));

  @Test
  @Tag("slow")
  void eachClusterGetsItsOwnVersionNamespaceAndImages(TestSeed seed) {
    seed.shoot();
    seed.resourceManager();
    seed.updateShoot("spec: {kubernetes: {version: 1.32.5}}");
    seed.updateCluster("spec: {seed: {status: {kubernetesVersion: v1.34.1-gke.2}}}");
    Map<String, Object> values = Map.of("second", Map.of("images", Map.of("cache", "mine")));

    seed.awaitSucceeded(
        create(
            seed,
            COMPONENTS.inSeed(SAMPLE).inShoot(SAMPLE.withValues((extension, shoot) -> values))),
        OperationType.CREATE);

    List<AnyObject> inSeed = seed.resourceManager().objectsInSeed();
    List<AnyObject> inShoot = seed.resourceManager().objectsInShoot();
    assertThat(data(inSeed, "files"))
        .contains("v1.34.1\"", seed.namespace(), "example.com/agent:new");
    assertThat(data(inShoot, "files")).contains("v1.32.5", "kube-system", "example.com/agent:old");
    assertThat(data(inShoot, "first")).contains("example.com/cache:v1");
    assertThat(data(inShoot, "second")).contains("\"mine\"");
    assertThat(inShoot).map(AnyObject::name).contains("pears.sample.example.com");
    assertThat(inShoot)
        .allSatisfy(
            object ->
                assertThat(object.annotations().get("resources.gardener.cloud/keep-object"))
                    .isEqualTo(
                        object.getKind().equals("CustomResourceDefinition") ? "true" : null));
  }

  @Test
  void aTemplateErrorWritesNothingAndShowsNoValue(TestSeed seed) {
    Extension extension =
        create(
            seed,
            COMPONENTS
                .inSeed(SAMPLE)
                .inShoot(SAMPLE.withValues((it, shoot) -> Map.of("zones", "hunter2"))));

    assertThat(seed.awaitError(extension).description())
        .containsPattern("charts/sample .*sample/templates/objects.yaml:\\d+")
        .doesNotContain("hunter2");
    assertThat(seed.requests())
        .filteredOn(request -> !request.method().equals("GET"))
        .isNotEmpty()
        .noneMatch(request -> request.path().matches(".*/(managedresources|secrets).*"));
  }

  private static Extension create(TestSeed seed, Components<Extension> components) {
    seed.start(ExtensionController.builder("sample", components).build());
    return seed.create(Extension.class, "type: sample");
  }

  private static String data(List<AnyObject> objects, String name) {
    return objects.stream()
        .filter(object -> object.name().equals(name))
        .findFirst()
        .orElseThrow()
        .json()
        .path("data")
        .toString();
  }
}

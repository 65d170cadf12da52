package dev.trowel.helm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A chart gives the objects of {@code helm template}, whose output another parser reads. */
class HelmTemplateTest {
  private static final Optional<Path> HELM = LocalApiServer.program("helm");
  private static final Path SAMPLE = Path.of("src/test/resources/charts/sample");

  @TempDir Path directory;

  @BeforeAll
  static void assumeHelm() {
    assumeTrue(HELM.isPresent() || "true".equals(System.getenv("CI")), "helm is not installed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {} | 7
          {"unused": {"enabled": true}, "zones": ["b", "c"], "global": {"owner": "me"}} | 10
          {"zones": null, "first": {"size": 1000000}} | 6
          """)
  void subchartsHelpersFilesCrdsAndEmptyDocuments(String values, int count) throws Exception {
    List<AnyObject> objects =
        HelmChart.load("charts/sample").objects("garden", "1.33.2", Json.read(values, Map.class));

    assertThat(objects)
        .<JsonNode>map(AnyObject::json)
        .hasSize(count)
        .containsExactlyInAnyOrderElementsOf(helmTemplate(SAMPLE, values));
  }

  @Test
  void aPackedSubchart() throws Exception {
    SortedMap<String, byte[]> files =
        ClassPathFolder.around(
            getClass().getClassLoader(),
            "charts/sample/Chart.yaml",
            file -> !file.startsWith("charts/cache/"));
    helm("package", SAMPLE.resolve("charts/cache").toString(), "--destination=" + directory);
    files.put("charts/cache-1.0.0.tgz", Files.readAllBytes(directory.resolve("cache-1.0.0.tgz")));
    ClassPathFolder.write(files, directory.resolve("sample"));
    Chart chart = new Chart("packed", files);

    assertThat(new HelmChart(chart, "sample", Engine.SHARED).objects("garden", "1.33.2", Map.of()))
        .<JsonNode>map(AnyObject::json)
        .hasSize(7)
        .containsExactlyInAnyOrderElementsOf(helmTemplate(directory.resolve("sample"), "{}"));
    assertThat(chart.images()).containsKey(List.of("second", "images", "cache"));
  }

  /** Helm prints the CRDs of a subchart once for each of its aliases. */
  private List<JsonNode> helmTemplate(Path chart, String values) throws Exception {
    Path file = Files.writeString(directory.resolve("values.json"), values);
    String output =
        helm(
            "template",
            "sample",
            chart.toString(),
            "--include-crds",
            "--namespace=garden",
            "--kube-version=v1.33.2",
            "--values=" + file);
    KubernetesSerialization parser = new KubernetesSerialization();
    return Pattern.compile("(?m)^---$")
        .splitAsStream(output)
        .filter(document -> document.lines().anyMatch(line -> line.startsWith("kind:")))
        // That parser follows YAML 1.2, and Kubernetes 1.1.
        .map(document -> parser.unmarshal(document.replace(": no\n", ": false\n"), JsonNode.class))
        .distinct()
        .toList();
  }

  private String helm(String... args) throws Exception {
    Path errors = directory.resolve("helm.log");
    ProcessBuilder builder = new ProcessBuilder(HELM.orElseThrow().toString());
    builder.command().addAll(List.of(args));
    Process helm = builder.redirectError(errors.toFile()).start();
    String output = new String(helm.getInputStream().readAllBytes(), UTF_8);
    assertThat(helm.waitFor()).as(Files.readString(errors)).isZero();
    return output;
  }
}

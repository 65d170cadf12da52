package dev.trowel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.internal.shared.manifest.ManifestReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegistrationTest {
  private static final Path CHART = Invocation.ROOT.resolve("deploy/charts/extension");

  @TempDir Path directory;

  @Test
  void aChartIsEmbeddedAlikeEachTimeAndRegisteredForWhatItServes() {
    Invocation run = Invocation.of("extension", "registration", "--chart", CHART);

    List<JsonNode> objects = objects(run);
    assertThat(objects)
        .extracting(object -> object.path("kind").asText())
        .containsExactly("ControllerDeployment", "ControllerRegistration");
    assertThat(objects.get(0).at("/helm/rawChart").asText()).startsWith("H4sI");
    assertThat(objects.get(1).at("/spec/deployment"))
        .hasToString("{\"policy\":\"OnDemand\",\"deploymentRefs\":[{\"name\":\"extension\"}]}");
    assertThat(objects.get(1).at("/spec/resources").findValuesAsText("kind"))
        .containsExactly("Infrastructure", "BackupBucket", "BackupEntry");
    assertThat(Invocation.of("extension", "registration", "--chart", CHART)).isEqualTo(run);
  }

  @Test
  void theOperatorsExtensionHasTheReferenceAndTheValuesOfAFileFromWindows() throws IOException {
    Path values =
        Files.writeString(
            directory.resolve("v.yaml"),
            "\uFEFFreplicas: 2\r\nserves:\r\n- {kind: Extension, type: 1.10, autoEnable: [shoot]}");

    JsonNode spec =
        objects(
                Invocation.of(
                    "extension",
                    "registration",
                    "--chart",
                    CHART,
                    "--values",
                    values,
                    "--operator",
                    "--oci=oci://example.com/charts/a:1",
                    "--policy=always"))
            .get(0)
            .path("spec");

    assertThat(spec.path("resources"))
        .hasToString("[{\"kind\":\"Extension\",\"type\":\"1.10\",\"autoEnable\":[\"shoot\"]}]");
    assertThat(
            Stream.of("/helm/ociRepository/ref", "/values/replicas", "/policy")
                .map(path -> spec.at("/deployment/extension" + path).asText()))
        .containsExactly("example.com/charts/a:1", "2", "Always");
    assertThat(spec.at("/deployment/extension/runtimeClusterValues"))
        .isEqualTo(spec.at("/deployment/extension/values"));
  }

  @Test
  void theRegistrationIsAnnotatedAndTheDeploymentAsksForTheGardensKubeconfig() {
    List<JsonNode> objects =
        objects(
            Invocation.of(
                "extension",
                "registration",
                "--chart",
                CHART,
                "--inject-garden-kubeconfig",
                "--annotation=example.com/on=true",
                "--annotation=a=b=c,d"));

    assertThat(objects.get(0).path("injectGardenKubeconfig")).hasToString("true");
    assertThat(objects.get(1).at("/metadata/annotations"))
        .hasToString("{\"example.com/on\":\"true\",\"a\":\"b=c,d\"}");
  }

  @ParameterizedTest
  @CsvSource({"--policy=OnDemand, r/a:1", "--admission-virtual-oci=oci://r/v:1, r/v:1"})
  void theOperatorsExtensionHasAnAdmissionForBothClusters(String flag, String virtualChart)
      throws IOException {
    Path values = Files.writeString(directory.resolve("v.yaml"), "replicas: 3");

    JsonNode extension =
        objects(
                Invocation.of(
                    "extension",
                    "registration",
                    "--chart",
                    CHART,
                    "--operator",
                    "--oci=r/e:1",
                    "--admission-oci=r/a:1",
                    "--admission-values=" + values,
                    "--inject-garden-kubeconfig",
                    "--annotation=a=b",
                    flag))
            .get(0);

    assertThat(
            Stream.of(
                    "/admission/runtimeCluster/helm/ociRepository/ref",
                    "/admission/virtualCluster/helm/ociRepository/ref",
                    "/admission/values/replicas",
                    "/extension/values/replicas",
                    "/extension/injectGardenKubeconfig")
                .map(path -> extension.at("/spec/deployment" + path).asText()))
        .containsExactly("r/a:1", virtualChart, "3", "", "true");
    assertThat(extension.at("/metadata/annotations/a").asText()).isEqualTo("b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "serves: [] | --policy=OnDemand | serves: must list at least one",
        "serves: [{kind: Worker}] | --policy=OnDemand | serves[0].type: Required value",
        "serves: [ | --policy=OnDemand | v.yaml, line 1",
        "{} | --operator | --operator needs --oci",
        "{} | --admission-oci=a:1 | --admission-oci needs --operator",
        "{} | --admission-virtual-oci=a:1 | need --admission-oci",
        "{} | --annotation=a b=c | is not a key",
        "{} | --chart=absent | Chart.yaml: no such file"
      })
  void aMistakeGetsOneLine(String values, String flag, String message) throws IOException {
    Invocation run =
        Invocation.of(
            "extension",
            "registration",
            "--chart",
            CHART,
            "--values",
            Files.writeString(directory.resolve("v.yaml"), values),
            flag);

    assertThat(List.of(run.exitCode(), run.out())).containsExactly(2, "");
    assertThat(run.err().lines()).singleElement().asString().contains(message);
  }

  @Test
  void theCompletionScriptKnowsTheCommandsAndTheirFlags() {
    assertThat(Invocation.of("completion").out())
        .contains("complete -F", "csi-migration", "--observe-only");
  }

  private static List<JsonNode> objects(Invocation run) {
    assertThat(run.err()).isEmpty();
    List<JsonNode> objects = new ArrayList<>();
    ManifestReader.parse(
        "output",
        new ByteArrayInputStream(run.out().getBytes(UTF_8)),
        manifest -> objects.add(manifest.json()));
    return objects;
  }
}

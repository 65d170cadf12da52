package dev.trowel.components.image;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.components.RecordedAnswers;
import dev.trowel.core.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImageVectorTest {
  private static final String RESOURCE = "image/images.yaml";
  private static final ImageVector IMAGES = ImageVector.load(RESOURCE, Map.of());

  @TempDir Path directory;

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForImages() throws IOException {
    return RecordedAnswers.of(
        "components.jsonl",
        "findImage",
        (input, output) -> {
          if (output.has("error")) {
            assertThatIllegalArgumentException().isThrownBy(() -> answer(input));
          } else {
            assertThat(answer(input)).isEqualTo(output);
          }
        });
  }

  @Test
  void theEntryThatFitsBestIsChosen() {
    assertThat(IMAGES.find("dns")).hasToString("example.com/dns:1.10");
    assertThat(IMAGES.find("dns", "v1.33.0-gke.1", "1.32.0")).hasToString("example.com/dns:new");
    assertThat(IMAGES.find("proxy", "1.33.0", "1.32.4").version()).contains("v1.32.4");
    Image agent = IMAGES.find("agent", null, null, "arm64");
    assertThat(agent.reference()).isEqualTo("example.com/agent:arm");
    assertThat(agent.repository()).isEmpty();
    assertThat(agent.tag()).isEmpty();
  }

  @Test
  void anOverwriteWithADigestKeepsTheVersion() throws IOException {
    String entry = "- {name: dns, repository: mirror.example/dns, tag: 'sha256:abc'}";
    Image image = overwritten("\uFEFFimages:\r\n" + entry + "\r\n").find("dns");

    assertThat(image.reference()).isEqualTo("mirror.example/dns@sha256:abc");
    assertThat(image.repository()).contains("mirror.example/dns");
    assertThat(image.tag()).contains("sha256:abc");
    assertThat(image.version()).contains("1.10");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "images: [{name: dns, tag: x}] | images[0].ref",
        "images: [{name: a, ref: r}, {name: b, ref: r, targetVersion: what}] |"
            + " images[1].targetVersion",
        "images: [{name: a, ref: r, architectures: arm64}] | architectures",
        "images: {name: a} | images",
        "images: [ | overwrite.yaml",
        "just text | overwrite.yaml"
      })
  void aBadOverwriteIsNamed(String text, String field) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> overwritten(text))
        .withMessageContainingAll("IMAGEVECTOR_OVERWRITE", "overwrite.yaml", field);
  }

  @Test
  void whatIsMissingIsNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> IMAGES.find("agent", "1.33.0", "1.32.0"))
        .withMessageContainingAll("could not find image \"agent\"", "amd64", "1.33.0", "1.32.0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ImageVector.load("absent.yaml"))
        .withMessageContaining("absent.yaml");
    String absent = directory.resolve("absent.yaml").toString();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ImageVector.load(RESOURCE, Map.of("IMAGEVECTOR_OVERWRITE", absent)))
        .withMessageContainingAll("IMAGEVECTOR_OVERWRITE", absent, "no such file");
  }

  private ImageVector overwritten(String text) throws IOException {
    Path file = Files.writeString(directory.resolve("overwrite.yaml"), text);
    return ImageVector.load(RESOURCE, Map.of("IMAGEVECTOR_OVERWRITE", file.toString()));
  }

  private static JsonNode answer(JsonNode input) {
    Image image =
        vector(input.get("images"))
            .overriddenBy(vector(input.get("overwrite")))
            .find(
                input.get("name").asText(),
                input.path("runtimeVersion").textValue(),
                input.path("targetVersion").textValue(),
                input.path("architecture").asText("amd64"));
    ObjectNode answer = Json.object().put("reference", image.reference());
    image.repository().ifPresent(value -> answer.put("repository", value));
    image.tag().ifPresent(value -> answer.put("tag", value));
    image.version().ifPresent(value -> answer.put("version", value));
    return answer;
  }

  private static ImageVector vector(JsonNode images) {
    return ImageVector.parse("input", Json.text(Json.object().set("images", images)));
  }

  @Test
  void theVectorsOfComponentsAreHandedOnUnchanged() throws IOException {
    String vector = "images: [{name: dns, repository: mirror.example/dns}]";
    Path file =
        Files.writeString(
            directory.resolve("components.yaml"),
            "components: [{name: etcd, imageVectorOverwrite: '" + vector + "'}]");

    ImageVector images =
        IMAGES.withEnvironment(Map.of("IMAGEVECTOR_OVERWRITE_COMPONENTS", file.toString()));

    assertThat(images.componentOverrides()).isEqualTo(Map.of("etcd", vector));
    assertThat(images.find("dns")).hasToString("example.com/dns:1.10");
  }
}

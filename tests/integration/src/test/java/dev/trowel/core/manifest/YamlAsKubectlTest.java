package dev.trowel.core.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.internal.shared.manifest.BadManifestException;
import dev.trowel.core.internal.shared.manifest.Manifest;
import dev.trowel.core.internal.shared.manifest.ManifestReader;
import dev.trowel.core.json.Json;
import dev.trowel.testkit.LocalApiServer;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Gives the same YAML to kubectl and to Trowel. */
@Tag("slow")
class YamlAsKubectlTest {
  private static final String HEAD =
      "apiVersion: example.com/v1\nkind: Sample\nmetadata: {name: a}\nspec: ";
  private static Path kubectl;

  @BeforeAll
  static void findKubectl() {
    Optional<Path> found = LocalApiServer.program("kubectl");
    assumeTrue(found.isPresent(), "kubectl is not installed");
    kubectl = found.get();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{empty: , tilde: ~, inner: {a: null}, list: [~, 1]}",
        "{a: 1, b: {c: 1}, a: 2, b: {d: 1}, e: 1, e: , f: , f: 1}",
        "{a: 1}\nspec: {b: 2}\napiVersion: example.com/v2",
        "{b: &b {p: 1}, c: &c {p: 3, q: 3}, before: {p: 2, <<: *b}, after: {<<: *b, p: 2},"
            + " list: {<<: [*b, *c]}, twice: {<<: *b, <<: *c}, quoted: {'<<': 1}}",
        "[!!int '5', !!bool 'true', !!float 1, !!null '', !!str 5, !local 5, ! 5, !!str ,"
            + " !!timestamp 2001-01-01]",
        "[!!binary aGk=, !!binary /w==, !!binary \"aG\\nk=\"]",
        "[0644, 0o17, 089, 0x1f, 0b11, 0b-1, +_1, 0_x1, 1_000, 1:30, 2001-01-01, <<, =, y, Off,"
            + " oN]",
        "[1e100, 1e400, 2.0, 1e3, 1.30, 1e1_0, .5, .5_5, ._5, 1e-400, 9223372036854775807,"
            + " 18446744073709551616000, 0xffffffffffffffffff, 0.1e1000]",
        "{on: 1, n: 2, 0x10: 3, 1.30: 4, 1e6: 5, 0.00001: 6, 1.23456789: 7, .inf: 8, 100000.0: 9,"
            + " 'off': 10, !!str no: 11, 0644: 12}",
        "{&key name: 1, value: *key, text: &text word, *text : 2}",
        "\n  keep: |+\n    a\n\n  fold: >-\n    a\n    b\n  escapes: \"\\x41\\u00e9\\N\\_\\e\""
      })
  void bothReadTheSameObject(String spec) throws Exception {
    assertThat(readByTrowel(HEAD + spec)).isEqualTo(readByKubectl(HEAD + spec).orElseThrow());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{~: 1}", "{[a]: 1}", "[.inf]", "[.NaN]", "[!!int x]", "[!!binary '*']", "{<<: }"})
  void bothRefuse(String spec) throws Exception {
    assertThat(readByKubectl(HEAD + spec)).isEmpty();
    assertThatThrownBy(() -> readByTrowel(HEAD + spec)).isInstanceOf(BadManifestException.class);
  }

  private static JsonNode readByTrowel(String yaml) {
    List<Manifest> manifests = new ArrayList<>();
    ManifestReader.parse("sample", new ByteArrayInputStream(yaml.getBytes(UTF_8)), manifests::add);
    assertThat(manifests).hasSize(1);
    return Json.read(Json.text(manifests.get(0).json()), JsonNode.class);
  }

  /** All commands of kubectl read files alike, and this one prints the result without a server. */
  private static Optional<JsonNode> readByKubectl(String yaml) throws Exception {
    Process process =
        new ProcessBuilder(
                kubectl.toString(),
                "--kubeconfig=/dev/null",
                "patch",
                "--local",
                "--filename=-",
                "--type=json",
                "--patch=[]",
                "--output=json")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try (OutputStream input = process.getOutputStream()) {
      input.write(yaml.getBytes(UTF_8));
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return process.waitFor() == 0
        ? Optional.of(Json.read(output, JsonNode.class))
        : Optional.empty();
  }
}

package dev.trowel.core.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Objects for tests, from YAML. */
public final class Manifests {
  public static final String FINALIZER = "extensions.gardener.cloud/widget";

  private static final KubernetesSerialization PARSER = new KubernetesSerialization();

  /** An extension kind with no fields of its own. */
  @Group(ExtensionResource.GROUP)
  @Version(ExtensionResource.VERSION)
  public static final class Widget extends ExtensionResource<JsonNode, JsonNode>
      implements Namespaced {
    Widget(RawJson json) {
      super(json, JsonNode.class, JsonNode.class);
    }
  }

  private Manifests() {}

  public static ObjectNode yaml(String text) {
    return PARSER.unmarshal("#\n" + text, ObjectNode.class);
  }

  /** The widget shoot--a/w, with the patches applied in order. */
  public static Widget widget(String... patches) {
    return new Widget(
        patched("metadata: {name: w, namespace: shoot--a, uid: u1, generation: 1}", patches));
  }

  public static Cluster cluster(String... patches) {
    return new Cluster(patched("metadata: {name: shoot--a}", patches));
  }

  public static Cluster clusterWithShoot(String shoot) {
    return cluster(
        "spec: {shoot: {metadata: {name: a, namespace: garden-p}}}",
        "spec: {shoot: {%s}}".formatted(shoot));
  }

  /** A file of Gardener's that lies beside the checkout. The test is skipped without it. */
  public static Path shared(String name) {
    Path file = Path.of(System.getProperty("trowel.shared", "../../shared"), name);
    assumeTrue(Files.exists(file), name + " is not beside the checkout");
    return file;
  }

  /** One test for each line of an answer table. */
  public static Stream<DynamicTest> answers(String table, Consumer<JsonNode> check)
      throws IOException {
    List<String> lines = Files.readAllLines(shared("data/answers/" + table));
    assertThat(lines).isNotEmpty();
    return lines.stream()
        .map(line -> Json.read(line, JsonNode.class))
        .map(row -> dynamicTest(row.get("id").asText(), () -> check.accept(row)));
  }

  private static RawJson patched(String base, String... patches) {
    return RawJson.of(
        Stream.of(patches).map(Manifests::yaml).reduce(yaml(base), MergePatch::apply).toString());
  }
}

package dev.trowel.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.manifest.ManifestReader;
import dev.trowel.core.internal.shared.manifest.Yaml;
import dev.trowel.core.resource.AnyObject;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Turns the manifests that the engine returns into objects. */
final class Output {
  /** The template that is added to each chart; its source says why. */
  static final String REPORT = "templates/trowel-report.yaml";

  private static final Splitter DOCUMENTS =
      Splitter.on(Pattern.compile("(?md)^---\n# Source: ")).omitEmptyStrings();

  private Output() {}

  /** The CRDs of {@code crds/}, and then the rendered objects in Helm's order. */
  static List<AnyObject> objects(Chart chart, String manifests) {
    // A subchart with two aliases has its CRDs twice.
    Set<ObjectNode> crds = new LinkedHashSet<>();
    List<ObjectNode> rendered = new ArrayList<>();
    boolean finished = false;
    for (String document : DOCUMENTS.split(manifests)) {
      int endOfLine = document.indexOf('\n');
      String source = document.substring(0, endOfLine);
      byte[] content = document.substring(endOfLine + 1).getBytes(UTF_8);
      if (source.equals(chart.name() + "/" + REPORT)) {
        finished = true;
        for (JsonNode file : Yaml.object(source, content).path("crds")) {
          byte[] definitions = Base64.getDecoder().decode(file.path("content").asText());
          crds.addAll(objectsIn(chart, file.path("source").asText(), definitions));
        }
      } else {
        rendered.addAll(objectsIn(chart, source, content));
      }
    }
    if (!finished) {
      // helm-java answers a panic with an empty success, which would delete the whole component.
      throw new ExtensionException(
          "%s was not rendered completely: Helm's engine failed, or .helmignore names %s"
              .formatted(chart, REPORT));
    }
    rendered.addAll(0, crds);
    return rendered.stream().map(AnyObject::of).toList();
  }

  private static List<ObjectNode> objectsIn(Chart chart, String source, byte[] content) {
    List<ObjectNode> objects = new ArrayList<>();
    try {
      ManifestReader.parse(
          source, new ByteArrayInputStream(content), manifest -> objects.add(manifest.json()));
    } catch (IllegalArgumentException e) {
      // The cause may quote a piece of the output, so only its place is passed on.
      throw new ExtensionException(
          "%s: %s does not give Kubernetes objects%s"
              .formatted(chart, source, HelmErrors.lineIn(String.valueOf(e.getMessage()))));
    }
    objects.removeIf(ObjectNode::isEmpty);
    for (ObjectNode object : objects) {
      for (String field : List.of("apiVersion", "kind", "metadata.name")) {
        JsonNode value = object.at("/" + field.replace('.', '/'));
        if (!value.isTextual() || value.asText().isBlank()) {
          throw new ExtensionException(
              "%s: %s gives an object without %s".formatted(chart, source, field));
        }
      }
    }
    return objects;
  }
}

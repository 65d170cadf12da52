package dev.trowel.helm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The references of the images that a chart declares, for one render. */
final class Images {
  private final Chart chart;
  private final ObjectNode values = Json.object();
  private final List<List<String>> unknown = new ArrayList<>();

  /** The vector throws an {@link IllegalArgumentException} for an image that it lacks. */
  Images(Chart chart, UnaryOperator<String> vector) {
    this.chart = chart;
    for (List<String> path : chart.images().keySet()) {
      String name = path.get(path.size() - 1);
      try {
        String reference = vector.apply(name);
        ObjectNode parent = values;
        for (String key : path.subList(0, path.size() - 1)) {
          parent = parent.withObjectProperty(key);
        }
        parent.put(name, reference);
      } catch (IllegalArgumentException e) {
        unknown.add(path); // It may belong to a part of the chart that is switched off.
      }
    }
  }

  ObjectNode values() {
    return values;
  }

  /** A chart's default for an image is mostly a placeholder, which no node could pull. */
  void refusePlaceholders(List<AnyObject> objects, JsonNode given) {
    List<List<String>> defaulted = unknown.stream().filter(path -> !has(given, path)).toList();
    if (defaulted.isEmpty()) {
      return;
    }
    Set<String> used = new HashSet<>();
    objects.stream()
        .flatMap(object -> object.json().findValues("image").stream())
        .filter(JsonNode::isValueNode)
        .forEach(image -> used.add(image.asText("")));
    List<String> missing =
        defaulted.stream()
            .filter(path -> used.contains(chart.images().get(path)))
            .map(path -> String.join(".", path))
            .toList();
    if (!missing.isEmpty()) {
      throw new ExtensionException(
          "%s needs an image that the image vector does not have for this Kubernetes version: %s"
              .formatted(chart, String.join(" or ", missing)));
    }
  }

  private static boolean has(JsonNode values, List<String> path) {
    return path.isEmpty()
        || (values.has(path.get(0)) && has(values.get(path.get(0)), path.subList(1, path.size())));
  }
}

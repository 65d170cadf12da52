package dev.trowel.seed.manifests;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Strings;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.manifest.Manifest;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Turns a group's manifests into objects. It works on parsed values, so no value can inject YAML.
 * Pure.
 */
record Renderer(Map<String, String> seedValues, UnaryOperator<String> images) {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{(image|seed):([^}]*)}");

  ObjectNode render(Manifest manifest) {
    try {
      ObjectNode object = (ObjectNode) substitute(manifest.json());
      for (String field : List.of("apiVersion", "kind", "metadata.name")) {
        checkArgument(
            !Strings.isNullOrEmpty(object.at("/" + field.replace('.', '/')).textValue()),
            "%s: Required value",
            field);
      }
      // An export has these, and an apply must not.
      object.remove("status");
      object
          .withObjectProperty("metadata")
          .removeNulls()
          .remove(
              List.of(
                  "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"));
      checkArgument(
          object.at("/metadata/labels").isMissingNode() || object.at("/metadata/labels").isObject(),
          "metadata.labels: must be a map");
      return object;
    } catch (IllegalArgumentException e) {
      throw new ExtensionException(manifest.origin(), e);
    }
  }

  private JsonNode substitute(JsonNode node) {
    if (node instanceof ObjectNode object) {
      object.properties().forEach(field -> field.setValue(substitute(field.getValue())));
    } else if (node instanceof ArrayNode list) {
      IntStream.range(0, list.size()).forEach(i -> list.set(i, substitute(list.get(i))));
    } else if (node.isTextual()) {
      return TextNode.valueOf(
          PLACEHOLDER
              .matcher(node.asText())
              .replaceAll(
                  found ->
                      Matcher.quoteReplacement(
                          found.group(1).equals("image")
                              ? images.apply(found.group(2))
                              : seedValue(found.group(2)))));
    }
    return node;
  }

  private String seedValue(String key) {
    checkArgument(
        seedValues.containsKey(key),
        "${seed:%s} is unknown; use one of %s",
        key,
        new TreeSet<>(seedValues.keySet()));
    return requireNonNull(seedValues.get(key));
  }
}

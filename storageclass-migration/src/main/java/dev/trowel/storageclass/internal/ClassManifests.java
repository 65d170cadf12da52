package dev.trowel.storageclass.internal;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.shared.manifest.BadManifestException;
import dev.trowel.core.internal.shared.manifest.Manifest;
import dev.trowel.core.internal.shared.manifest.Unquoted;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Checks manifests and gathers the classes in them. It finds all problems before it reports any.
 */
public final class ClassManifests implements Consumer<Manifest> {
  private static final Set<String> FIELDS =
      Set.of(
          "apiVersion",
          "kind",
          "metadata",
          "status",
          "provisioner",
          "parameters",
          "reclaimPolicy",
          "mountOptions",
          "allowVolumeExpansion",
          "volumeBindingMode",
          "allowedTopologies");
  private static final List<String> TEXT_MAPS =
      List.of("parameters", "metadata.labels", "metadata.annotations");
  private static final String GROUP = "storage.k8s.io";
  private static final int PROBLEMS_SHOWN = 20;

  private final Map<String, ObjectNode> classes = new LinkedHashMap<>();
  private final Map<String, String> origins = new HashMap<>();
  private final List<String> problems = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  @Override
  public void accept(Manifest manifest) {
    boolean typedClass =
        manifest.kind().equals("StorageClass")
            && (manifest.group().equals(GROUP) || !manifest.has("apiVersion"));
    if (typedClass || (manifest.isUntypedItem() && manifest.has("provisioner"))) {
      try {
        ObjectNode json = manifest.strictJson(ClassManifests::isEmptyText);
        add(
            manifest.origin(),
            json,
            typedClass ? json.path("apiVersion").asText(GROUP + "/v1") : GROUP + "/v1");
      } catch (BadManifestException e) {
        problems.add(e.getMessage());
      }
    } else if (manifest.has("provisioner")
        && (manifest.kind().equals("StorageClass")
            || manifest.kind().isEmpty()
            || manifest.group().equals(GROUP))) {
      warnings.add(
          manifest.origin() + ": ignored, because it is not of kind StorageClass in " + GROUP);
    }
  }

  /**
   * The classes in the order of the input, or an {@link IllegalArgumentException} that names each
   * document and field.
   */
  public Map<String, ObjectNode> classes() {
    checkArgument(
        problems.isEmpty(),
        "%s%s",
        problems.stream().limit(PROBLEMS_SHOWN).collect(joining("; ")),
        problems.size() > PROBLEMS_SHOWN ? "; and more" : "");
    return classes;
  }

  public List<String> warnings() {
    return classes.isEmpty()
        ? Stream.concat(warnings.stream(), Stream.of("the input has no StorageClass")).toList()
        : List.copyOf(warnings);
  }

  private void add(String origin, ObjectNode json, String apiVersion) {
    List<String> found = problemsOf(json);
    if (apiVersion.equals(GROUP + "/v1beta1")) {
      warnings.add(origin + ": " + apiVersion + " is no longer served, and is read as v1");
    } else if (!apiVersion.equals(GROUP + "/v1")) {
      found.add("apiVersion: must be " + GROUP + "/v1");
    }
    if (!found.isEmpty()) {
      problems.add(origin + ": " + String.join(", ", found));
      return;
    }
    json.remove(List.of("apiVersion", "kind", "status"));
    json.withObjectProperty("metadata").retain("name", "labels", "annotations");
    String name = Classes.name(json);
    ObjectNode earlier = classes.putIfAbsent(name, json);
    origins.putIfAbsent(name, origin);
    if (earlier != null && !Classes.differences(earlier, json, Set.of()).isEmpty()) {
      problems.add(
          "%s: metadata.name: another StorageClass \"%s\" is in %s"
              .formatted(origin, name, origins.get(name)));
    }
  }

  /** The API server stores an entry without a value as empty text. */
  private static boolean isEmptyText(List<String> path, Unquoted scalar) {
    return scalar.value().isNull()
        && TEXT_MAPS.contains(String.join(".", path.subList(0, path.size() - 1)));
  }

  private static List<String> problemsOf(ObjectNode json) {
    List<String> found = new ArrayList<>();
    json.propertyStream()
        .map(Map.Entry::getKey)
        .filter(field -> !FIELDS.contains(field))
        .forEach(field -> found.add(field + ": unknown field"));
    for (String field : List.of("metadata.name", "provisioner")) {
      JsonNode value = at(json, field);
      if (value.isMissingNode() || (value.isTextual() && value.asText().isBlank())) {
        found.add(field + ": Required value");
      } else {
        requireText(field, value, found);
      }
    }
    for (String field : TEXT_MAPS) {
      JsonNode map = at(json, field);
      map.forEachEntry((key, value) -> requireText(field + "." + key, value, found));
      if (!map.isObject() && !map.isMissingNode()) {
        found.add(field + ": must be a map");
      }
    }
    JsonNode options = json.path("mountOptions");
    if (options.isArray()) {
      IntStream.range(0, options.size())
          .forEach(i -> requireText("mountOptions[" + i + "]", options.get(i), found));
    } else if (!options.isMissingNode()) {
      found.add("mountOptions: must be a list");
    }
    return found;
  }

  private static JsonNode at(JsonNode json, String field) {
    return json.at("/" + field.replace('.', '/'));
  }

  private static void requireText(String field, JsonNode value, List<String> found) {
    if (!value.isTextual()) {
      found.add(
          field
              + ": must be a string"
              + (value.isNumber() || value.isBoolean() ? " (put it in quotes)" : ""));
    }
  }
}

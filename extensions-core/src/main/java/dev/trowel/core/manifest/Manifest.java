package dev.trowel.core.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.trowel.core.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;

/** One object from a file. Immutable. */
public final class Manifest {
  private final String origin;
  private final ObjectNode tree;

  Manifest(String origin, ObjectNode tree) {
    this.origin = origin;
    this.tree = tree;
  }

  /** A document or a list item; empty if it is null. */
  static Optional<Manifest> of(String origin, JsonNode node) {
    if (node.isNull()) {
      return Optional.empty();
    }
    if (!(node instanceof ObjectNode tree)) {
      throw new BadManifestException(
          origin,
          "expected a Kubernetes object, but found "
              + (node.isArray() ? "a bare list" : "plain text"));
    }
    // Without these, nobody can tell whether the object may be ignored.
    for (String field : List.of("apiVersion", "kind")) {
      requireUnambiguous(tree.path(field), List.of(field));
    }
    return Optional.of(new Manifest(origin, tree));
  }

  /** Where it starts, for messages: {@code shoots.yaml, document 2, line 14}. */
  public String origin() {
    return origin;
  }

  /** Whether it is an item of a plain {@code List} that does not say what it is. */
  public boolean isUntypedItem() {
    return tree.has("kind") && kind().isEmpty();
  }

  /** Its {@code kind}; empty if it has none. */
  public String kind() {
    return tree.path("kind").asText("");
  }

  /** The API group in its {@code apiVersion}; empty for the core group, or if it has none. */
  public String group() {
    String apiVersion = tree.path("apiVersion").asText("");
    return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
  }

  /** Whether it has this field at its top level, with a value other than null. */
  public boolean has(String field) {
    return tree.hasNonNull(field);
  }

  /**
   * The object as a new tree, without the fields that are null.
   *
   * @param isText is asked about each unquoted number or boolean, with its path, such as {@code
   *     [spec, workers, 0, name]}. If it agrees, the scalar keeps its spelling and becomes text.
   * @throws BadManifestException if a key in it appears twice with different values
   */
  public ObjectNode json(BiPredicate<List<String>, Unquoted> isText) {
    return (ObjectNode) resolve(tree, new ArrayList<>(), isText);
  }

  /** Whether it only holds other objects. A kind such as AccessList may be an object itself. */
  boolean isList() {
    JsonNode items = tree.path("items");
    return kind().equals("List")
        || (kind().endsWith("List")
            && (!tree.path("metadata").has("name")
                || (items.isArray() && items.valueStream().allMatch(JsonNode::isObject))));
  }

  /** The items that this list still holds. */
  List<Manifest> items() {
    JsonNode items = tree.path("items");
    if (has("items") && !items.isArray()) {
      throw new BadManifestException(origin, "items: must be one list of objects");
    }
    List<Manifest> manifests = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      of(origin + ", items[" + i + "]", items.get(i)).ifPresent(manifests::add);
    }
    return manifests;
  }

  /** This object with the items back that were taken out before its kind showed it is no list. */
  Manifest withItems(List<Manifest> items) {
    ObjectNode copy = Json.object().setAll(tree);
    copy.putArray("items").addAll(items.stream().map(item -> item.tree).toList());
    return new Manifest(origin, copy);
  }

  /** This item of a list, with the type that it may have left out. */
  Manifest typed(Manifest list) {
    if (!kind().isEmpty()) {
      return this;
    }
    ObjectNode copy =
        Json.object()
            .put("apiVersion", list.tree.path("apiVersion").asText(""))
            .put("kind", list.kind().replaceFirst("List$", ""));
    return new Manifest(origin, copy.setAll(tree));
  }

  private static void requireUnambiguous(JsonNode node, List<String> path) {
    if (node instanceof POJONode holder && holder.getPojo() instanceof RepeatedKey key) {
      throw new BadManifestException(
          key.place(), String.join(".", path) + ": appears twice, with different values");
    }
  }

  private static JsonNode resolve(
      JsonNode node, List<String> path, BiPredicate<List<String>, Unquoted> isText) {
    requireUnambiguous(node, path);
    if (node instanceof POJONode holder && holder.getPojo() instanceof Unquoted scalar) {
      return isText.test(path, scalar) ? TextNode.valueOf(scalar.spelling()) : scalar.value();
    }
    if (node.isArray()) {
      ArrayNode list = JsonNodeFactory.instance.arrayNode(node.size());
      node.forEach(
          element -> list.add(child(element, Integer.toString(list.size()), path, isText)));
      return list;
    }
    if (!node.isObject()) {
      return node;
    }
    ObjectNode object = Json.object();
    node.propertyStream()
        .filter(field -> !field.getValue().isNull())
        .forEach(
            field ->
                object.set(field.getKey(), child(field.getValue(), field.getKey(), path, isText)));
    return object;
  }

  private static JsonNode child(
      JsonNode node, String name, List<String> path, BiPredicate<List<String>, Unquoted> isText) {
    path.add(name);
    JsonNode resolved = resolve(node, path, isText);
    path.remove(path.size() - 1);
    return resolved;
  }
}

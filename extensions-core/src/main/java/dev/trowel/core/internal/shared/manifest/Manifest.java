package dev.trowel.core.internal.shared.manifest;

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
    // Without it, nobody can tell whether the object may be ignored.
    requireUnambiguous(tree.path("kind"), List.of("kind"));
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
    String apiVersion = field("apiVersion").asText("");
    return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
  }

  /** Whether it has this field at its top level, with a value other than null. */
  public boolean has(String field) {
    return tree.has(field) && !field(field).isNull();
  }

  /**
   * The object as a new tree, as {@code kubectl create} would send it: a key without a value is
   * null, and the last value of a repeated key counts.
   *
   * @throws BadManifestException if it has a number that JSON cannot hold, such as {@code .inf}
   */
  public ObjectNode json() {
    return json((path, scalar) -> false);
  }

  /**
   * As {@link #json()}, for a caller that knows which fields hold text.
   *
   * @param isText is asked about each number, boolean and null, with its path, such as {@code
   *     [spec, workers, 0, name]}. If it agrees, the scalar keeps its spelling and becomes text;
   *     null becomes empty text.
   */
  public ObjectNode json(BiPredicate<List<String>, Unquoted> isText) {
    return (ObjectNode) new Conversion(origin, isText, false).of(tree);
  }

  /**
   * As {@link #json(BiPredicate)}, for input that Trowel interprets itself. A field that is null is
   * left out.
   *
   * @throws BadManifestException also if a key in it appears twice with different values
   */
  public ObjectNode strictJson(BiPredicate<List<String>, Unquoted> isText) {
    return (ObjectNode) new Conversion(origin, isText, true).of(tree);
  }

  /** Whether it only holds other objects. A kind such as AccessList may be an object itself. */
  boolean isList() {
    JsonNode items = field("items");
    return kind().equals("List")
        || (kind().endsWith("List")
            && (!field("metadata").has("name")
                || (items.isArray() && items.valueStream().allMatch(JsonNode::isObject))));
  }

  /** The items that this list still holds. */
  List<Manifest> items() {
    JsonNode items = field("items");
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
            .put("apiVersion", list.field("apiVersion").asText(""))
            .put("kind", list.kind().replaceFirst("List$", ""));
    return new Manifest(origin, copy.setAll(tree));
  }

  private static void requireUnambiguous(JsonNode node, List<String> path) {
    if (node instanceof POJONode holder && holder.getPojo() instanceof RepeatedKey key) {
      throw new BadManifestException(
          key.place(), String.join(".", path) + ": appears twice, with different values");
    }
  }

  private JsonNode field(String name) {
    return RepeatedKey.lastOf(tree.path(name));
  }

  /** Turns the parsed tree into plain JSON. */
  private static final class Conversion {
    private final String origin;
    private final BiPredicate<List<String>, Unquoted> isText;
    private final boolean strict;
    private final List<String> path = new ArrayList<>();

    Conversion(String origin, BiPredicate<List<String>, Unquoted> isText, boolean strict) {
      this.origin = origin;
      this.isText = isText;
      this.strict = strict;
    }

    JsonNode of(JsonNode parsed) {
      if (strict) {
        requireUnambiguous(parsed, path);
      }
      JsonNode node = RepeatedKey.lastOf(parsed);
      if (node.isNull()) {
        return scalar(Unquoted.NULL);
      }
      if (node instanceof POJONode holder && holder.getPojo() instanceof Unquoted scalar) {
        return scalar(scalar);
      }
      if (node.isArray()) {
        ArrayNode list = JsonNodeFactory.instance.arrayNode(node.size());
        node.forEach(element -> list.add(child(Integer.toString(list.size()), element)));
        return list;
      }
      if (!node.isObject()) {
        return node;
      }
      ObjectNode object = Json.object();
      node.forEachEntry((name, value) -> object.set(name, child(name, value)));
      return strict ? object.removeNulls() : object;
    }

    private JsonNode scalar(Unquoted scalar) {
      if (isText.test(path, scalar)) {
        return TextNode.valueOf(scalar.spelling());
      }
      if (!Double.isFinite(scalar.value().doubleValue())) {
        throw new BadManifestException(
            origin, String.join(".", path) + ": is not a finite number; put it in quotes");
      }
      return Scalars.inJson(scalar.value());
    }

    private JsonNode child(String name, JsonNode node) {
      path.add(name);
      JsonNode converted = of(node);
      path.remove(path.size() - 1);
      return converted;
    }
  }
}

package dev.trowel.testkit.internal.webhooks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Plants a field that no model has throughout an object, and finds where it is lost. Pure. */
public final class UnknownFields {
  private static final String FIELD = "addedInALaterVersion";

  /** These, unlike labels or data, are never maps. Nor are the items of a list. */
  private static final Set<String> STRUCTURES =
      Set.of("spec", "template", "securityContext", "resources", "criConfig", "content");

  /** A provider may read these strictly. */
  private static final Pattern OPAQUE =
      Pattern.compile("(provider|infrastructure|controlPlane)(Config|Status)|state");

  private UnknownFields() {}

  public static ObjectNode plantedIn(ObjectNode object) {
    ObjectNode copy = object.deepCopy();
    plant(copy, true);
    return copy;
  }

  /** The paths of the parts that are still there afterwards, but without their field. */
  public static List<String> lost(JsonNode before, JsonNode after) {
    List<String> paths = new ArrayList<>();
    compare("", before, after, paths);
    return paths;
  }

  private static void plant(JsonNode node, boolean structure) {
    if (node.isArray()) {
      node.forEach(item -> plant(item, true));
    } else if (node instanceof ObjectNode object) {
      for (Map.Entry<String, JsonNode> field : object.properties()) {
        if (!OPAQUE.matcher(field.getKey()).matches()) {
          plant(field.getValue(), STRUCTURES.contains(field.getKey()));
        }
      }
      if (structure) {
        object.put(FIELD, true);
      }
    }
  }

  private static void compare(String path, JsonNode before, JsonNode after, List<String> paths) {
    if (before.isObject() && after.isObject()) {
      if (before.has(FIELD) && !after.has(FIELD)) {
        paths.add(path);
        return;
      }
      for (Map.Entry<String, JsonNode> field : before.properties()) {
        compare(path + "/" + field.getKey(), field.getValue(), after.path(field.getKey()), paths);
      }
    } else if (before.isArray() && after.isArray()) {
      for (int i = 0; i < before.size(); i++) {
        JsonNode item = before.get(i);
        compare(path + "/" + name(item).orElse("" + i), item, counterpart(item, after), paths);
      }
    }
  }

  /** The item that is the same apart from planted fields, or else the one with the same name. */
  private static JsonNode counterpart(JsonNode item, JsonNode list) {
    JsonNode bare = bare(item);
    return Stream.concat(
            list.valueStream().filter(other -> bare(other).equals(bare)),
            list.valueStream()
                .filter(other -> name(item).isPresent() && name(other).equals(name(item))))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  private static Optional<String> name(JsonNode item) {
    return Stream.of("name", "path", "containerName")
        .filter(item::hasNonNull)
        .map(key -> item.path(key).asText())
        .findFirst();
  }

  private static JsonNode bare(JsonNode node) {
    JsonNode copy = node.deepCopy();
    copy.findParents(FIELD).forEach(parent -> ((ObjectNode) parent).remove(FIELD));
    return copy;
  }
}

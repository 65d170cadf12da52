package dev.trowel.webhook;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.edit.Changes;
import dev.trowel.core.internal.shared.json.Mappers;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.function.Consumer;

/**
 * Lets an {@link Editor} change the object under admission. Not thread-safe.
 *
 * <p>A path is a list of field names, as in {@code set("5Gi", "spec", "storageCapacity")}. In a
 * list, a step such as {@code "0"} is the index of an element that exists.
 *
 * @param <T> the class that the object is read as
 */
public final class Draft<T extends HasMetadata> {
  private final ResourceKind<T> kind;
  private final ObjectNode json;

  Draft(ResourceKind<T> kind, ObjectNode json) {
    this.kind = kind;
    this.json = json;
  }

  /** Returns a copy of the object, with the changes made so far. */
  public T object() {
    return kind.read(json);
  }

  /** Returns the object's JSON itself. What you change in it is changed in the object. */
  public ObjectNode json() {
    return json;
  }

  /** Replaces the part at a path with a value's JSON, and adds the objects that lead there. */
  @CanIgnoreReturnValue
  public Draft<T> set(Object value, String... path) {
    put(Mappers.exactTree(value), List.of(path));
    return this;
  }

  /** Removes the part at a path, if there is one. */
  @CanIgnoreReturnValue
  public Draft<T> remove(String... path) {
    List<String> steps = List.of(path);
    JsonNode parent = at(parentOf(steps));
    if (parent instanceof ObjectNode object) {
      object.remove(path[path.length - 1]);
    } else if (parent instanceof ArrayNode list) {
      list.remove(index(path[path.length - 1]));
    }
    return this;
  }

  /**
   * Changes a part in place through a mutable class, as in {@code edit(ObjectMeta.class, meta ->
   * meta.getLabels().put("a", "b"), "metadata")}. Fields that the class lacks survive. An absent
   * part is read as an empty object, and is added only if it is changed.
   */
  @CanIgnoreReturnValue
  public <P> Draft<T> edit(Class<P> type, Consumer<P> change, String... path) {
    JsonNode found = at(List.of(path));
    JsonNode part = found.isMissingNode() || found.isNull() ? Json.object() : found;
    P value = Json.convert(part, type);
    Changes changes = Changes.watch(part, value);
    change.accept(value);
    JsonNode changed = changes.result();
    if (!changed.equals(part)) {
      put(changed, List.of(path));
    }
    return this;
  }

  private JsonNode at(List<String> path) {
    JsonNode node = json;
    for (String step : path) {
      node = node.isArray() ? node.path(index(step)) : node.path(step);
    }
    return node;
  }

  private void put(JsonNode value, List<String> path) {
    List<String> parentPath = parentOf(path);
    String last = path.get(path.size() - 1);
    JsonNode parent = at(parentPath);
    if (parent instanceof ObjectNode object) {
      object.set(last, value);
    } else if (parent instanceof ArrayNode list && list.has(index(last))) {
      list.set(index(last), value);
    } else if (parent.isMissingNode() || parent.isNull()) {
      put(Json.object().set(last, value), parentPath);
    } else {
      throw new ExtensionException(
          "%s: %s: cannot set \"%s\" in it, since it is no object and has no such element"
              .formatted(kind.kind(), String.join(".", parentPath), last));
    }
  }

  private static List<String> parentOf(List<String> path) {
    checkArgument(!path.isEmpty(), "the path is empty");
    return path.subList(0, path.size() - 1);
  }

  private static int index(String step) {
    Integer index = Ints.tryParse(step);
    return index == null ? -1 : index;
  }
}

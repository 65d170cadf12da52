package dev.trowel.core.internal.shared.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.POJONode;

/**
 * Stands in a tree for the value of a key that was given twice with different values. Whoever asks
 * for the object decides whether the last value counts or the object is refused.
 *
 * @param place where the key appears again
 */
record RepeatedKey(String place, JsonNode last) {
  /** The node itself, or the last value if it stands for a repeated key. */
  static JsonNode lastOf(JsonNode node) {
    return node instanceof POJONode holder && holder.getPojo() instanceof RepeatedKey key
        ? key.last
        : node;
  }
}

package dev.trowel.core.internal.shared.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;

/**
 * A scalar that kubectl reads as a number, a boolean or null.
 *
 * @param spelling the text in the file, such as {@code 1.30}; empty for null
 * @param value what kubectl makes of the text, such as 1.3
 */
public record Unquoted(String spelling, JsonNode value) {
  static final Unquoted NULL = new Unquoted("", NullNode.getInstance());
}

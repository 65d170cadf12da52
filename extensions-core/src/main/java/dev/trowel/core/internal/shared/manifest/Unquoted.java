package dev.trowel.core.internal.shared.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import org.jspecify.annotations.Nullable;

/** A scalar that kubectl reads as a number, a boolean or null. */
public final class Unquoted {
  static final Unquoted NULL = new Unquoted("", NullNode.getInstance());

  private final String spelling;
  private final JsonNode value;

  Unquoted(String spelling, JsonNode value) {
    this.spelling = spelling;
    this.value = value;
  }

  /** The text in the file, such as {@code 1.30}; empty for null. */
  public String spelling() {
    return spelling;
  }

  /** What kubectl makes of it, such as 1.3. */
  public JsonNode value() {
    return value;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Unquoted that && spelling.equals(that.spelling);
  }

  @Override
  public int hashCode() {
    return spelling.hashCode();
  }
}

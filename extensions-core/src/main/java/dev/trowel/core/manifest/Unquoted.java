package dev.trowel.core.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A scalar without quotes that kubectl reads as a number or a boolean. */
public final class Unquoted {
  // kubectl follows YAML 1.1.
  private static final Set<String> NULL = Set.of("", "~", "null", "Null", "NULL");
  private static final Set<String> TRUE =
      Set.of("y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE");
  private static final Set<String> FALSE =
      Set.of("n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE");
  private static final Pattern WHOLE =
      Pattern.compile("([-+]?)(?:0[xX](\\p{XDigit}+)|0[bB]([01]+)|0[oO]?([0-7]+)|(\\d+))");
  private static final List<Integer> RADIX_OF_GROUP = List.of(16, 2, 8, 10);
  private static final Pattern FRACTION =
      Pattern.compile("[-+]?(\\.\\d+|\\d+(\\.\\d*)?)([eE][-+]?\\d{1,2})?");
  private static final int LONGEST_NUMBER = 64;

  private final String spelling;
  private final JsonNode value;

  private Unquoted(String spelling, JsonNode value) {
    this.spelling = spelling;
    this.value = value;
  }

  /** The text in the file, such as {@code 1.30}. */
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

  /**
   * The node for a scalar without quotes: null, text, or a node that holds an instance of this
   * class.
   */
  static JsonNode node(String text) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    if (NULL.contains(text)) {
      return nodes.nullNode();
    }
    JsonNode value =
        TRUE.contains(text) || FALSE.contains(text)
            ? nodes.booleanNode(TRUE.contains(text))
            : number(text);
    return value == null ? nodes.textNode(text) : nodes.pojoNode(new Unquoted(text, value));
  }

  private static @Nullable JsonNode number(String text) {
    if (text.length() > LONGEST_NUMBER || "+-.0123456789".indexOf(text.charAt(0)) < 0) {
      return null;
    }
    String digits = text.replace("_", "");
    Matcher whole = WHOLE.matcher(digits);
    if (whole.matches()) {
      int group =
          IntStream.rangeClosed(2, 5)
              .filter(index -> whole.group(index) != null)
              .findFirst()
              .orElseThrow();
      BigInteger value =
          new BigInteger(whole.group(1) + whole.group(group), RADIX_OF_GROUP.get(group - 2));
      return value.bitLength() < Integer.SIZE
          ? JsonNodeFactory.instance.numberNode(value.intValue())
          : JsonNodeFactory.instance.numberNode(value);
    }
    return FRACTION.matcher(digits).matches()
        ? JsonNodeFactory.instance.numberNode(Double.parseDouble(digits))
        : null;
  }
}

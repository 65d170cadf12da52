package dev.trowel.core.internal.shared.manifest;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.POJONode;
import com.google.common.base.CharMatcher;
import com.google.common.io.BaseEncoding;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.events.ScalarEvent;

/**
 * What a YAML scalar means to kubectl, which follows YAML 1.1 and then converts to JSON. A scalar
 * that kubectl refuses raises an {@link IllegalArgumentException} that does not quote it.
 */
final class Scalars {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final String STANDARD_TAG = "tag:yaml.org,2002:";
  private static final Set<String> NULL = Set.of("", "~", "null", "Null", "NULL");
  private static final Set<String> TRUE =
      Set.of("y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE");
  private static final Set<String> FALSE =
      Set.of("n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE");
  private static final Pattern WHOLE =
      Pattern.compile("([-+]?)(?:0[xX](\\p{XDigit}+)|0[bB]([01]+)|0[oO]?([0-7]+)|([1-9]\\d*|0))");
  private static final List<Integer> RADIX_OF_GROUP = List.of(16, 2, 8, 10);
  private static final Pattern FRACTION =
      Pattern.compile("[-+]?(\\.\\d+|\\d+(\\.\\d*)?)([eE][-+]?\\d+)?");
  private static final Pattern INFINITY = Pattern.compile("[-+]?\\.(inf|Inf|INF)");
  private static final Set<String> NOT_A_NUMBER = Set.of(".nan", ".NaN", ".NAN");
  private static final Pattern STRAY_UNDERSCORE = Pattern.compile("(?<!\\d)_|_(?!\\d)");

  /** Anything longer is taken as text, since parsing a number takes quadratic time. */
  private static final int LONGEST_NUMBER = 1000;

  private Scalars() {}

  /** Null, text, or a node that holds an {@link Unquoted}. */
  static JsonNode node(ScalarEvent scalar) {
    String text = scalar.getValue();
    JsonNode value =
        scalar
            .getTag()
            .map(tag -> tagged(tag, text))
            .orElseGet(() -> scalar.isPlain() ? plain(text) : NODES.textNode(text));
    return value.isNull() || value.isTextual() ? value : NODES.pojoNode(new Unquoted(text, value));
  }

  /** The name that a node gives to a field, when it is a mapping's key. */
  static String key(JsonNode node) {
    if (node instanceof POJONode holder && holder.getPojo() instanceof Unquoted scalar) {
      JsonNode value = scalar.value();
      return value.isDouble() ? keyOf(value.floatValue()) : value.asText();
    }
    checkArgument(node.isTextual(), "a key must be text, a number or a boolean");
    return node.textValue();
  }

  /** Go writes a key with single precision, and with an exponent if it is large or small. */
  private static String keyOf(float number) {
    if (!Float.isFinite(number)) {
      return Float.isNaN(number) ? ".nan" : number > 0 ? ".inf" : "-.inf";
    }
    BigDecimal decimal = new BigDecimal(Float.toString(number)).stripTrailingZeros();
    int exponent = decimal.precision() - decimal.scale() - 1;
    return exponent >= -4 && exponent < 6
        ? decimal.toPlainString()
        : String.format(Locale.ROOT, "%." + (decimal.precision() - 1) + "e", decimal);
  }

  private static JsonNode tagged(String tag, String text) {
    String type = tag.startsWith(STANDARD_TAG) ? tag.substring(STANDARD_TAG.length()) : "";
    if (type.equals("binary")) {
      String base64 = CharMatcher.anyOf("\r\n").removeFrom(text);
      checkArgument(BaseEncoding.base64().canDecode(base64), "a !!binary value must be base64");
      return NODES.textNode(new String(BaseEncoding.base64().decode(base64), UTF_8));
    }
    if (!Set.of("null", "bool", "int", "float").contains(type)) {
      return NODES.textNode(text);
    }
    JsonNode value = plain(text);
    boolean fits =
        switch (type) {
          case "null" -> value.isNull();
          case "bool" -> value.isBoolean();
          case "int" -> value.isIntegralNumber();
          default -> value.isNumber();
        };
    checkArgument(fits, "the value does not fit its tag !!%s", type);
    return value;
  }

  private static JsonNode plain(String text) {
    if (NULL.contains(text)) {
      return NODES.nullNode();
    }
    if (TRUE.contains(text) || FALSE.contains(text)) {
      return NODES.booleanNode(TRUE.contains(text));
    }
    JsonNode number = number(text);
    return number == null ? NODES.textNode(text) : number;
  }

  private static @Nullable JsonNode number(String text) {
    if (text.length() > LONGEST_NUMBER
        || "+-.0123456789".indexOf(text.charAt(0)) < 0
        || (text.startsWith(".") && STRAY_UNDERSCORE.matcher(text).find())) {
      return null;
    }
    if (NOT_A_NUMBER.contains(text)) {
      return NODES.numberNode(Double.NaN);
    }
    if (INFINITY.matcher(text).matches()) {
      return NODES.numberNode(
          text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
    }
    // kubectl also takes the sign of a binary number after its prefix.
    String digits = text.replace("_", "").replaceFirst("^0b([-+])", "$10b");
    BigInteger whole = whole(digits);
    if (whole != null && whole.bitLength() < Long.SIZE) {
      return integer(whole.longValue());
    }
    if (whole != null && whole.signum() > 0 && whole.bitLength() == Long.SIZE) {
      return NODES.numberNode(whole);
    }
    if (!FRACTION.matcher(digits).matches()) {
      return null;
    }
    double fraction = Double.parseDouble(digits);
    return Double.isFinite(fraction) ? NODES.numberNode(fraction) : null;
  }

  private static @Nullable BigInteger whole(String digits) {
    Matcher whole = WHOLE.matcher(digits);
    if (!whole.matches()) {
      return null;
    }
    int group =
        IntStream.rangeClosed(2, 5)
            .filter(index -> whole.group(index) != null)
            .findFirst()
            .orElseThrow();
    return new BigInteger(whole.group(1) + whole.group(group), RADIX_OF_GROUP.get(group - 2));
  }

  /** Go writes {@code 2.0} and {@code 1e3} into JSON as whole numbers, so they fit any field. */
  static JsonNode inJson(JsonNode value) {
    double number = value.doubleValue();
    boolean isWhole = value.isDouble() && number == Math.rint(number) && Math.abs(number) < 0x1p63;
    return isWhole ? integer((long) number) : value;
  }

  private static JsonNode integer(long value) {
    return value == (int) value ? NODES.numberNode((int) value) : NODES.numberNode(value);
  }
}

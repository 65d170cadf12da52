package dev.trowel.components.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** JSON in the one form that Go and the API server write, for hashes that have to equal theirs. */
public final class GoJson {
  private static final Escaper ESCAPES = escapes();
  private static final Comparator<String> BY_BYTES =
      Comparator.comparing(key -> key.getBytes(UTF_8), Arrays::compareUnsigned);

  private GoJson() {}

  /** The text of a value: no blanks, sorted keys, HTML escaped, and numbers at their shortest. */
  public static String text(JsonNode value) {
    return switch (value.getNodeType()) {
      case OBJECT ->
          value.properties().stream()
              .sorted(Map.Entry.comparingByKey(BY_BYTES))
              .map(member -> quoted(member.getKey()) + ":" + text(member.getValue()))
              .collect(joining(",", "{", "}"));
      case ARRAY -> value.valueStream().map(GoJson::text).collect(joining(",", "[", "]"));
      case STRING -> quoted(value.asText());
      case NUMBER ->
          value.isIntegralNumber() && value.canConvertToLong()
              ? value.asText()
              : number(value.asDouble());
      default -> value.toString();
    };
  }

  private static String quoted(String text) {
    return '"' + ESCAPES.escape(text) + '"';
  }

  // Before Java 19, Double.toString does not always find the fewest digits.
  private static String number(double value) {
    BigDecimal exact = new BigDecimal(value);
    BigDecimal shortest =
        IntStream.rangeClosed(1, 17)
            .mapToObj(digits -> exact.round(new MathContext(digits)).stripTrailingZeros())
            .filter(rounded -> rounded.doubleValue() == value)
            .findFirst()
            .orElseThrow();
    return Math.abs(value) < 1e-6 || Math.abs(value) >= 1e21
        ? shortest.toString().toLowerCase(Locale.ROOT)
        : shortest.toPlainString();
  }

  private static Escaper escapes() {
    Escapers.Builder escapes = Escapers.builder();
    IntStream.concat(IntStream.range(0, ' '), IntStream.of('<', '>', '&', 0x2028, 0x2029))
        .forEach(code -> escapes.addEscape((char) code, "\\u%04x".formatted(code)));
    Map.of('"', "\"", '\\', "\\", '\b', "b", '\f', "f", '\n', "n", '\r', "r", '\t', "t")
        .forEach((character, letter) -> escapes.addEscape(character, "\\" + letter));
    return escapes.build();
  }
}

package dev.trowel.webhook.edit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.text.LosslessText;
import java.io.ByteArrayOutputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Converts between an argument and its spelling in a unit's command line. */
final class Quoting {
  private static final String ESCAPE_LETTERS = "abfnrtv\\\"'s";
  private static final String ESCAPED = "\007\b\f\n\r\t\013\\\"' ";

  /** A comment starts with # or ; and so a word on a line of its own must not. */
  private static final Pattern PLAIN = Pattern.compile("(?![#;])[^\\x00-\\x20\\\\\"']+");

  private static final Pattern PIECE =
      Pattern.compile(
          "(?<continuation>"
              + UnitLine.CONTINUATION
              + ")|\\\\x(?<hex>\\p{XDigit}{2})|\\\\(?<octal>[0-3][0-7]{2})"
              + "|\\\\(?<unicode>u\\p{XDigit}{4}|U00(?:0\\p{XDigit}|10)\\p{XDigit}{4})"
              + "|\\\\(?<letter>[abfnrtv\\\\\"'s])|(?<quote>[\"'])|\\\\.?|[^\\\\\"']+",
          Pattern.DOTALL);

  private Quoting() {}

  /** The argument that a word stands for. An escape that systemd does not know stays as it is. */
  static String read(String word) {
    if (word.equals("\\;")) {
      return ";";
    }
    ByteArrayOutputStream argument = new ByteArrayOutputStream();
    String openQuote = "";
    for (Matcher piece = PIECE.matcher(word); piece.find(); ) {
      String quote = piece.group("quote");
      if (quote != null && (openQuote.isEmpty() || openQuote.equals(quote))) {
        openQuote = openQuote.isEmpty() ? quote : "";
      } else {
        argument.writeBytes(bytesOf(piece));
      }
    }
    if (!openQuote.isEmpty()) {
      throw new ExtensionException("the command line has a quote that is not closed");
    }
    return LosslessText.decode(argument.toByteArray());
  }

  /** A word that systemd reads as one argument. It still expands specifiers and variables in it. */
  static String write(String argument) {
    if (PLAIN.matcher(argument).matches() && UTF_8.newEncoder().canEncode(argument)) {
      return argument;
    }
    StringBuilder word = new StringBuilder("\"");
    argument.codePoints().forEach(character -> word.append(inQuotes(character)));
    return word.append('"').toString();
  }

  private static String inQuotes(int character) {
    String text = Character.toString(character);
    if (character == '"' || character == '\\') {
      return "\\" + text;
    }
    boolean printable = character >= ' ' && Character.getType(character) != Character.SURROGATE;
    return printable ? text : "\\x%02x".formatted(LosslessText.encode(text)[0]);
  }

  private static byte[] bytesOf(Matcher piece) {
    if (piece.group("hex") != null) {
      return new byte[] {(byte) Integer.parseInt(piece.group("hex"), 16)};
    }
    if (piece.group("octal") != null) {
      return new byte[] {(byte) Integer.parseInt(piece.group("octal"), 8)};
    }
    if (piece.group("unicode") != null) {
      int character = Integer.parseInt(piece.group("unicode").substring(1), 16);
      return Character.toString(character).getBytes(UTF_8);
    }
    if (piece.group("letter") != null) {
      return new byte[] {(byte) ESCAPED.charAt(ESCAPE_LETTERS.indexOf(piece.group("letter")))};
    }
    return (piece.group("continuation") != null ? " " : piece.group()).getBytes(UTF_8);
  }
}

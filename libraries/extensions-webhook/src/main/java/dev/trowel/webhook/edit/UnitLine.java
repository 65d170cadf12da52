package dev.trowel.webhook.edit;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What systemd reads as one line of a unit. A backslash at the end of a line continues it on the
 * next line that is no comment. A comment itself is never continued.
 *
 * @param text as it is written, with the line breaks and comments inside it
 * @param end its last line break; empty if the unit ends without one
 */
record UnitLine(String text, String end) {
  /** The white space that systemd strips, which is less than Unicode's. */
  static final CharMatcher SPACE = CharMatcher.anyOf(" \t\r\n");

  private static final String BREAK = "(?>\\r\\n?\\x00?|\\n\\r?\\x00?|\\x00)";
  private static final String COMMENT = "[ \\t]*+[#;][^\\r\\n\\x00]*+";

  /** A pattern for a backslash that ends a line, with the comments that follow that line. */
  static final String CONTINUATION = "\\\\" + BREAK + "(?:" + COMMENT + "(?:" + BREAK + "|\\z))*+";

  /** A pattern for a backslash and the character that it escapes. */
  static final String ESCAPE = "\\\\[^\\r\\n\\x00]";

  private static final Pattern BREAKS = Pattern.compile(BREAK);
  private static final Pattern COMMENTS = Pattern.compile(COMMENT);
  private static final Pattern LINES =
      Pattern.compile(
          "(?!\\z)(%s|(?:[^\\\\\\r\\n\\x00]++|%s|%s|\\\\\\z)*+)(%s|\\z)"
              .formatted(COMMENT, CONTINUATION, ESCAPE, BREAK));

  /** All the lines of a text. Put together, they give that text. */
  static List<UnitLine> split(String text) {
    return LINES.matcher(text).results().map(it -> new UnitLine(it.group(1), it.group(2))).toList();
  }

  /** The line break that a text uses first, or else a line feed. */
  static String lineBreakOf(String text) {
    return BREAKS.matcher(text).results().map(MatchResult::group).findFirst().orElse("\n");
  }

  /** How many lines of the file it takes. */
  int height() {
    return BREAKS.split(text, -1).length;
  }

  /** The comment lines in it. */
  List<String> comments() {
    return BREAKS.splitAsStream(text).filter(COMMENTS.asMatchPredicate()).toList();
  }

  /** The text without comments, and with a line feed after each backslash that continues it. */
  String content() {
    return List.of(BREAKS.split(text, -1)).stream()
        .filter(COMMENTS.asMatchPredicate().negate())
        .collect(Collectors.joining("\n"));
  }

  /** The text with as many line breaks as it takes for whatever follows to start a new line. */
  String closed(String lineBreak) {
    String closed = text + end;
    while (swallowsNextLine(closed)) {
      closed += lineBreak;
    }
    return closed;
  }

  private static boolean swallowsNextLine(String text) {
    Matcher first = LINES.matcher(text + "next");
    return first.lookingAt() && first.end() > text.length();
  }
}

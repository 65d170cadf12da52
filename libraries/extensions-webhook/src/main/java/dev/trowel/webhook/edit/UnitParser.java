package dev.trowel.webhook.edit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.trowel.core.error.ExtensionException;
import java.util.ArrayList;
import java.util.List;

/** Reads the text of a unit. Its errors quote nothing, since a unit may hold secrets. */
final class UnitParser {
  private static final int LINE_LIMIT = 2048;
  private static final CharMatcher SPACE = CharMatcher.whitespace();
  private static final CharMatcher LINE_END = CharMatcher.anyOf("\r\n");
  private static final CharMatcher NAME_END = LINE_END.or(CharMatcher.is('='));
  private static final CharMatcher SECTION_OR_COMMENT = CharMatcher.anyOf("[#;");

  private final String text;
  private int position;

  private UnitParser(String text) {
    this.text = text;
  }

  static List<UnitOption> parse(String text) {
    UnitParser parser = new UnitParser(text);
    parser.refuseLongLines();
    return parser.options();
  }

  private void refuseLongLines() {
    int start = 0;
    for (String line : Splitter.on(LINE_END).split(text)) {
      if (line.getBytes(UTF_8).length >= LINE_LIMIT) {
        throw malformed(start, "must be shorter than " + LINE_LIMIT + " bytes");
      }
      start += line.length() + 1;
    }
  }

  private List<UnitOption> options() {
    List<UnitOption> options = new ArrayList<>();
    String section = null;
    while (skipTo(section == null ? SECTION_OR_COMMENT : SPACE.negate())) {
      char first = text.charAt(position);
      if (first == '[') {
        section = section();
      } else if (section == null || SECTION_OR_COMMENT.matches(first)) {
        skipComment();
      } else {
        options.add(new UnitOption(section, name(), value()));
      }
    }
    return options;
  }

  private String section() {
    int start = position;
    if (!skipTo(CharMatcher.is(']'))) {
      throw malformed(start, "the section's name lacks its \"]\"");
    }
    int end = position++;
    if (!SPACE.matchesAllOf(restOfLine())) {
      throw malformed(end, "text follows the section's name");
    }
    return text.substring(start + 1, end);
  }

  private void skipComment() {
    String line;
    do {
      line = restOfLine();
    } while (line.endsWith("\\") || line.endsWith("\\ "));
  }

  private String name() {
    int start = position;
    if (!skipTo(NAME_END) || text.charAt(position) != '=') {
      throw malformed(start, "expected Name=Value");
    }
    return SPACE.trimFrom(text.substring(start, position++));
  }

  private String value() {
    int start = position;
    String line = restOfLine();
    boolean continued = false;
    while (line.endsWith("\\") && text.charAt(position - 1) == '\n') {
      line = restOfLine();
      continued = true;
    }
    // A continuation that leads nowhere keeps its line break, or it would swallow the next option.
    return SPACE.trimFrom(text.substring(start, position))
        + (continued && SPACE.matchesAllOf(line) ? "\n" : "");
  }

  private String restOfLine() {
    int start = position;
    return text.substring(start, skipTo(CharMatcher.is('\n')) ? position++ : position);
  }

  /** Moves to the next such character, or else to the end. */
  private boolean skipTo(CharMatcher wanted) {
    int found = wanted.indexIn(text, position);
    position = found < 0 ? text.length() : found;
    return found >= 0;
  }

  private ExtensionException malformed(int at, String problem) {
    int line = 1 + CharMatcher.is('\n').countIn(text.substring(0, at));
    return new ExtensionException("line " + line + ": " + problem);
  }
}

package dev.trowel.webhook.edit;

import static dev.trowel.webhook.edit.UnitLine.SPACE;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A program and its arguments as a unit spells them. An edit respells only the words it changes.
 */
final class Command {
  private static final CharMatcher COMMENT_START = CharMatcher.anyOf("#;");

  private static final String GAP =
      "(?:[ \\t\\r\\n]++|%s|\\\\\\z)*+".formatted(UnitLine.CONTINUATION);

  private static final Pattern NEXT_WORD =
      Pattern.compile(
          "\\G(%s)((?:[^ \\t\\r\\n\\\\\"']++|%s|%s|%s)++)"
              .formatted(GAP, UnitLine.ESCAPE, quoted('"'), quoted('\'')));

  /** A word as it is written, and the white space, continuations and comments before it. */
  record Word(String gap, String spelling) {
    @Override
    public String toString() {
      return gap + spelling;
    }
  }

  private final Word program;
  private final String newLine;
  private List<Word> arguments;

  /** The comments before removed arguments that no argument follows. */
  private String trailingComments = "";

  Command(List<Word> words, String lineBreak) {
    program = words.get(0);
    arguments = List.copyOf(words.subList(1, words.size()));
    newLine = " \\" + lineBreak + "    ";
  }

  /** The words of a command line. The last has an empty spelling, and holds the gap at the end. */
  static List<Word> words(String line) {
    // systemd strips the line first, so a backslash cannot escape a space at its end.
    int end = SPACE.negate().lastIndexIn(line) + 1;
    boolean escapesLastSpace = line.startsWith("\\ ", end - 1) || line.startsWith("\\\t", end - 1);
    List<Word> words = new ArrayList<>();
    int position = 0;
    for (Matcher next = NEXT_WORD.matcher(line); next.find(); position = next.end()) {
      String spelling = next.group(2);
      if (escapesLastSpace && next.end() > end) {
        spelling = spelling.substring(0, spelling.length() - 1) + "\\";
      }
      words.add(new Word(next.group(1), spelling));
    }
    words.add(new Word(line.substring(position), ""));
    return words;
  }

  /** The arguments, without their quotes and escapes. */
  List<String> arguments() {
    return arguments.stream().map(word -> Quoting.read(word.spelling)).toList();
  }

  /** Takes the result of one edit, which has replaced, removed or appended arguments. */
  void update(List<String> wanted) {
    List<String> present = arguments();
    arguments = wanted.size() < present.size() ? keep(present, wanted) : respell(present, wanted);
  }

  /**
   * The command's text.
   *
   * @param last whether no other command follows. The semicolon before one must not start a line.
   */
  String text(boolean last) {
    StringBuilder text = new StringBuilder(program.toString());
    arguments.forEach(text::append);
    return text.append(last ? trailingComments : "").toString();
  }

  private List<Word> respell(List<String> present, List<String> wanted) {
    List<Word> words = new ArrayList<>();
    for (int i = 0; i < wanted.size(); i++) {
      if (i >= present.size()) {
        words.add(new Word(newLine, Quoting.write(wanted.get(i))));
      } else if (wanted.get(i).equals(present.get(i))) {
        words.add(arguments.get(i));
      } else {
        words.add(new Word(arguments.get(i).gap, Quoting.write(wanted.get(i))));
      }
    }
    return words;
  }

  private List<Word> keep(List<String> present, List<String> wanted) {
    List<Word> words = new ArrayList<>();
    String freed = "";
    for (int i = 0; i < present.size(); i++) {
      Word word = new Word(merge(freed, arguments.get(i).gap), arguments.get(i).spelling);
      boolean stays =
          words.size() < wanted.size() && present.get(i).equals(wanted.get(words.size()));
      if (stays) {
        // At the start of a line, such a word would become a comment.
        boolean needsQuotes = !freed.isEmpty() && COMMENT_START.matches(word.spelling.charAt(0));
        words.add(needsQuotes ? new Word(word.gap, Quoting.write(present.get(i))) : word);
      }
      freed = stays ? "" : word.gap;
    }
    if (COMMENT_START.matchesAnyOf(freed)) {
      trailingComments = freed + trailingComments;
    }
    return words;
  }

  /** The gap before a word once the word before it, with the gap {@code freed}, has gone. */
  private static String merge(String freed, String own) {
    if (COMMENT_START.matchesAnyOf(freed)) {
      return COMMENT_START.matchesAnyOf(own) ? freed + own : freed;
    }
    boolean startsItsLine = own.contains("\\");
    return freed.isEmpty() || startsItsLine ? own : freed;
  }

  /** A pattern for text in quotes. If they are not closed, it runs to the end. */
  private static String quoted(char quote) {
    return "%s(?:[^%<s\\\\]++|%s|\\\\(?s:.)?)*+(?:%1$s|\\z)"
        .formatted(quote, UnitLine.CONTINUATION);
  }
}

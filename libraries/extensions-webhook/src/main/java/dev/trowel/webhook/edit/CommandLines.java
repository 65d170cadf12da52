package dev.trowel.webhook.edit;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Command lines as units hold them, perhaps continued over several lines. */
public final class CommandLines {
  private static final Splitter WORDS = Splitter.onPattern("[\\\\ \t\n\r\f]+");

  private CommandLines() {}

  /**
   * The words, as a modifiable list. Backslashes and white space separate them, even inside quotes,
   * and give an empty word at either end.
   */
  public static List<String> split(String line) {
    return new ArrayList<>(WORDS.splitToList(line));
  }

  /**
   * Joins words.
   *
   * @param leading how many words at the start are followed by a plain space
   * @param separator stands between the others
   */
  public static String join(List<String> words, int leading, String separator) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < words.size(); i++) {
      if (i > 0) {
        line.append(i <= leading ? " " : separator);
      }
      line.append(words.get(i));
    }
    return line.toString();
  }

  /**
   * A command line with edited flags, each on a line of its own; or the same text if the edit
   * changes nothing. See {@link #split} for what a changed line loses.
   */
  public static String editFlags(String line, Consumer<Flags> edit) {
    List<String> words = split(line);
    List<String> before = List.copyOf(words);
    edit.accept(Flags.of(words));
    return words.equals(before) ? line : join(words, 1, " \\\n    ");
  }
}

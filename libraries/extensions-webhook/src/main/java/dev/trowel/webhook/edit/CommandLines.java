package dev.trowel.webhook.edit;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.webhook.edit.Command.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Reads and edits the command lines of a systemd unit, which may be continued over several lines.
 */
public final class CommandLines {
  private CommandLines() {}

  /**
   * Returns the words as they are written, with their quotes and escapes, in a modifiable list.
   * Comments between them are left out. White space at either end gives an empty word there.
   */
  public static List<String> split(String line) {
    List<Word> words = Command.words(line);
    List<String> spellings = new ArrayList<>();
    if (!words.get(0).gap().isEmpty() || line.isEmpty()) {
      spellings.add("");
    }
    words.stream()
        .filter(word -> !word.toString().isEmpty())
        .forEach(word -> spellings.add(word.spelling()));
    return spellings;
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
   * Returns a command line with edited flags. The words that the edit leaves alone keep their
   * spelling and their place, and a new flag gets a line of its own.
   *
   * <p>The edit sees values without quotes and escapes, and the values that it sets are quoted
   * where needed. systemd still expands {@code %H} and {@code ${NAME}} in them, so write {@code %%}
   * and {@code $$} for a literal percent or dollar sign.
   *
   * @throws ExtensionException if the line has a quote that is not closed
   */
  public static String editFlags(String line, Consumer<Flags> edit) {
    return editFlags(line, UnitLine.lineBreakOf(line), edit);
  }

  static String editFlags(String line, String lineBreak, Consumer<Flags> edit) {
    StringBuilder result = new StringBuilder();
    boolean changed = false;
    List<Word> words = new ArrayList<>();
    for (Word word : Command.words(line)) {
      boolean endsCommand = word.spelling().isEmpty() || word.spelling().equals(";");
      if (!endsCommand) {
        words.add(word);
        continue;
      }
      if (!words.isEmpty()) {
        Command command = new Command(words, lineBreak);
        List<String> before = command.arguments();
        edit.accept(Flags.of(new ListField<>(command::arguments, command::update)));
        changed |= !command.arguments().equals(before);
        result.append(command.text(word.spelling().isEmpty()));
        words.clear();
      }
      result.append(word);
    }
    return changed ? result.toString() : line;
  }
}

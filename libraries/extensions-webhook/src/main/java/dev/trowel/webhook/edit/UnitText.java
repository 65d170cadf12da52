package dev.trowel.webhook.edit;

import static dev.trowel.webhook.edit.UnitLine.SPACE;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.trowel.core.error.ExtensionException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;

/**
 * The text that a unit's options were read from, into which changed options are written back. Its
 * errors quote no value, since a unit may hold secrets.
 */
final class UnitText {
  private static final String BYTE_ORDER_MARK = "\ufeff";

  /** The index of the line that an option was read from, and what that line is now. */
  private record Place(int index, UnitLine line) {}

  private final List<UnitLine> lines;
  private final String lineBreak;
  private final List<UnitOption> parsed = new ArrayList<>();
  private final IdentityHashMap<UnitOption, Place> places = new IdentityHashMap<>();
  private final Set<Integer> optionLines = new HashSet<>();
  private final Map<String, Integer> firstHeaders = new HashMap<>();

  UnitText(String text) {
    lines = UnitLine.split(text);
    lineBreak = UnitLine.lineBreakOf(text);
    String section = null;
    int number = 1;
    for (int index = 0; index < lines.size(); index++) {
      UnitLine line = lines.get(index);
      String content = SPACE.trimFrom(line.content().replace("\\\n", " "));
      if (content.startsWith("[") || content.startsWith(BYTE_ORDER_MARK + "[")) {
        section = sectionName(content, number);
        firstHeaders.putIfAbsent(section, index);
      } else if (section != null && !content.isEmpty()) {
        if (!StringUtils.substringBefore(line.content(), '\n').contains("=")) {
          throw malformed(number, "expected Name=Value");
        }
        parsed.add(option(section, new Place(index, line)));
        optionLines.add(index);
      }
      number += line.height();
    }
  }

  /** The options that the text has. */
  List<UnitOption> options() {
    return List.copyOf(parsed);
  }

  /** An option with another value, which takes the place of the given one. */
  UnitOption withValue(UnitOption option, String value) {
    return value.equals(option.value())
        ? option
        : withSpelling(
            option,
            old -> old.substring(0, Math.max(0, SPACE.negate().indexIn(old))) + spell(value));
  }

  /**
   * A changed option, which takes the place of the given one.
   *
   * @param change gets all that follows the equals sign, comments included
   */
  UnitOption withSpelling(UnitOption option, UnaryOperator<String> change) {
    Place place = placeOf(option);
    String text = place.line.text();
    int start = text.indexOf('=') + 1;
    String changed = text.substring(0, start) + change.apply(text.substring(start));
    requireOneLine(option, changed);
    return option(
        option.section(), new Place(place.index, new UnitLine(changed, place.line.end())));
  }

  String lineBreak() {
    return lineBreak;
  }

  /**
   * The text with these options in place of its own. One that is new, or has moved, follows the
   * option before it in its section, or else that section's header.
   */
  String with(List<UnitOption> options) {
    Map<Integer, UnitLine> kept = new HashMap<>();
    ListMultimap<Integer, UnitLine> following = LinkedListMultimap.create();
    ListMultimap<String, UnitLine> newSections = LinkedListMultimap.create();
    Map<String, Integer> reached = new HashMap<>(firstHeaders);
    for (UnitOption option : options) {
      Place place = placeOf(option);
      Integer last = reached.get(option.section());
      if (last == null) {
        newSections.put(option.section(), place.line);
      } else if (place.index > last) {
        kept.put(place.index, place.line);
        reached.put(option.section(), place.index);
      } else {
        following.put(last, place.line);
      }
    }

    List<UnitLine> result = new ArrayList<>();
    for (int index = 0; index < lines.size(); index++) {
      UnitLine original = lines.get(index);
      UnitLine now = optionLines.contains(index) ? kept.get(index) : original;
      if (!original.equals(now)) {
        List<String> lost = new ArrayList<>(original.comments());
        lost.removeAll(now == null ? Set.of() : Set.copyOf(now.comments()));
        lost.forEach(comment -> result.add(new UnitLine(comment, lineBreak)));
      }
      if (now != null) {
        result.add(now);
      }
      result.addAll(following.get(index));
    }
    for (String section : newSections.keySet()) {
      if (!result.isEmpty()) {
        result.add(new UnitLine("", lineBreak));
      }
      result.add(new UnitLine("[" + section + "]", lineBreak));
      result.addAll(newSections.get(section));
    }
    return join(result);
  }

  private String join(List<UnitLine> result) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < result.size(); i++) {
      UnitLine line = result.get(i);
      text.append(i == result.size() - 1 ? line.text() + line.end() : line.closed(lineBreak));
    }
    return text.toString();
  }

  /** An option that does not come from the text has the index -1. */
  private Place placeOf(UnitOption option) {
    Place known = places.get(option);
    if (known != null) {
      return known;
    }
    String text = option.name() + "=" + spell(option.value());
    requireOneLine(option, text);
    return new Place(-1, new UnitLine(text, lineBreak));
  }

  private UnitOption option(String section, Place place) {
    String content = place.line.content();
    int equals = content.indexOf('=');
    // A continuation that leads to a blank line keeps its line break, which ends the value.
    boolean leadsNowhere = SPACE.matchesAllOf(content.substring(content.lastIndexOf('\n') + 1));
    UnitOption option =
        new UnitOption(
            section,
            SPACE.trimFrom(content.substring(0, equals)),
            SPACE.trimFrom(content.substring(equals + 1)) + (leadsNowhere ? "\n" : ""));
    places.put(option, place);
    return option;
  }

  private String spell(String value) {
    return value.replace("\r\n", "\n").replace("\n", lineBreak);
  }

  private static void requireOneLine(UnitOption option, String text) {
    if (UnitLine.split(text).stream().skip(1).anyMatch(it -> !SPACE.matchesAllOf(it.text()))) {
      throw new ExtensionException(
          "[%s] %s: the value has a line break without a backslash, which would start another option"
              .formatted(option.section(), option.name()));
    }
  }

  private static String sectionName(String header, int number) {
    int end = header.indexOf(']');
    if (end < 0) {
      throw malformed(number, "the section's name lacks its \"]\"");
    }
    if (end < header.length() - 1) {
      throw malformed(number, "text follows the section's name");
    }
    return header.substring(header.indexOf('[') + 1, end);
  }

  private static ExtensionException malformed(int number, String problem) {
    return new ExtensionException("line " + number + ": " + problem);
  }
}

package dev.trowel.core.internal.shared.selector;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Kubernetes label selectors. */
public final class LabelSelectors {
  private static final String WORD = "[A-Za-z0-9._/-]";
  private static final Pattern REQUIREMENT =
      Pattern.compile(
          "\\G\\s*+(?:!\\s*+(?<absent>W++)|(?<key>W++)(?:\\s*+(?<relation>==?|!=|[<>])\\s*+(?<value>W*+)|\\s++(?<set>in|notin)\\s*+\\((?<values>[^()]*+)\\))?)\\s*+(?:,(?!\\s*$)|$)"
              .replace("W", WORD));

  private LabelSelectors() {}

  /**
   * The test that a selector stands for, or an {@link IllegalArgumentException}. An empty one
   * matches all.
   */
  public static Predicate<Map<String, String>> parse(String selector) {
    List<Predicate<Map<String, String>>> requirements = new ArrayList<>();
    Matcher next = REQUIREMENT.matcher(selector);
    for (int end = 0; end < selector.length(); end = next.end()) {
      checkArgument(
          next.find(),
          "\"%s\" is not a label selector such as team=a,tier in (dev,test)",
          selector);
      requirements.add(requirement(next));
    }
    return labels -> requirements.stream().allMatch(requirement -> requirement.test(labels));
  }

  private static Predicate<Map<String, String>> requirement(Matcher parts) {
    String absent = parts.group("absent");
    String key = parts.group("key");
    String operator =
        parts.group("relation") == null ? parts.group("set") : parts.group("relation");
    if (operator == null) {
      return labels -> absent == null ? labels.containsKey(key) : !labels.containsKey(absent);
    }
    if (operator.equals("<") || operator.equals(">")) {
      Long bound = Longs.tryParse(parts.group("value"));
      checkArgument(bound != null, "the label %s can only be compared with a whole number", key);
      int sign = operator.equals("<") ? -1 : 1;
      return labels -> {
        Long value = Longs.tryParse(labels.getOrDefault(key, ""));
        return value != null && Long.compare(value, bound) == sign;
      };
    }
    List<String> values =
        Splitter.on(',')
            .trimResults()
            .splitToList(requireNonNullElse(parts.group("value"), parts.group("values")));
    boolean negated = operator.equals("!=") || operator.equals("notin");
    return labels -> negated != (labels.containsKey(key) && values.contains(labels.get(key)));
  }
}

package dev.trowel.testkit.internal.faults;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The cloud resources at the end of one run. Ids differ each time, so only their number counts. */
public final class Inventory {
  private final Set<String> names;

  public Inventory(Set<String> names) {
    this.names = new TreeSet<>(names);
  }

  /** Names what differs in the inventories within two end states, each on a new line. */
  public static String explain(@Nullable Object found, @Nullable Object expected) {
    if (found instanceof Map<?, ?> map && expected instanceof Map<?, ?> other) {
      return map.keySet().stream()
          .map(key -> explain(map.get(key), other.get(key)))
          .collect(joining());
    }
    if (found instanceof List<?> list && expected instanceof List<?> other) {
      return IntStream.range(0, Math.min(list.size(), other.size()))
          .mapToObj(i -> explain(list.get(i), other.get(i)))
          .collect(joining());
    }
    return found instanceof Inventory mine
            && expected instanceof Inventory other
            && !mine.equals(other)
        ? mine.against(other)
        : "";
  }

  private String against(Inventory expected) {
    ListMultimap<String, String> mine = Multimaps.index(names, Inventory::shape);
    ListMultimap<String, String> theirs = Multimaps.index(expected.names, Inventory::shape);
    return Sets.union(mine.keySet(), theirs.keySet()).stream()
        .filter(shape -> mine.get(shape).size() != theirs.get(shape).size())
        .map(shape -> "\nthe cloud has " + mine.get(shape) + " instead of " + theirs.get(shape))
        .collect(joining());
  }

  /** A name without the words that look generated. */
  private static String shape(String name) {
    return name.replaceAll("\\b(\\w*\\d\\w*|s?[a-f]{4,})\\b", "*");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Inventory that && names.size() == that.names.size();
  }

  @Override
  public int hashCode() {
    return names.size();
  }

  @Override
  public String toString() {
    return Integer.toString(names.size());
  }
}

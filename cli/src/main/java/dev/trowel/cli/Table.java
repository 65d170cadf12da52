package dev.trowel.cli;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Aligned columns, as kubectl prints them. */
final class Table {
  private static final CharMatcher CONTROL = CharMatcher.javaIsoControl();

  private final List<List<String>> rows = new ArrayList<>();

  Table(String... headings) {
    add(headings);
  }

  /** A row may be short. Its last cell runs on, and widens no column. */
  void add(String... cells) {
    // A user's text must not move the cursor, or pass for a row of its own.
    rows.add(Stream.of(cells).map(cell -> CONTROL.replaceFrom(cell, ' ')).toList());
  }

  void print(PrintWriter out) {
    int[] widths = new int[rows.get(0).size()];
    rows.forEach(
        row ->
            IntStream.range(0, row.size() - 1)
                .forEach(i -> widths[i] = Math.max(widths[i], row.get(i).length())));
    for (List<String> row : rows) {
      out.println(
          IntStream.range(0, row.size())
              .mapToObj(i -> Strings.padEnd(row.get(i), widths[i] + 2, ' '))
              .collect(joining())
              .stripTrailing());
    }
  }
}

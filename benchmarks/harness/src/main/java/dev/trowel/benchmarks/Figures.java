package dev.trowel.benchmarks;

import com.google.common.collect.Table;
import com.google.common.collect.Tables;
import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table with a row for each figure and a column for each contender. */
final class Figures {
  private final Table<String, String, List<Double>> samples =
      Tables.newCustomTable(new LinkedHashMap<>(), LinkedHashMap::new);

  /** The cells of one contender. */
  interface Column {
    /** Notes a sample. The table shows the median of a cell's samples. */
    void add(String figure, double value);
  }

  Column column(String contender) {
    return (figure, value) ->
        samples.row(figure).computeIfAbsent(contender, none -> new ArrayList<>()).add(value);
  }

  /** Prints the table, and Trowel's share of Go's figures if both have run. */
  void print(String title) {
    System.out.printf("%n%-48s", title);
    samples.columnKeySet().forEach(contender -> System.out.printf("%10s", contender));
    boolean compared =
        samples.containsColumn(Contender.TROWEL.name())
            && samples.containsColumn(Contender.GO.name());
    System.out.println(compared ? "  trowel/go" : "");
    for (Map.Entry<String, Map<String, List<Double>>> row : samples.rowMap().entrySet()) {
      System.out.printf("%-48s", row.getKey());
      for (String contender : samples.columnKeySet()) {
        System.out.print(cell(median(row.getValue().get(contender))));
      }
      double share =
          median(row.getValue().get(Contender.TROWEL.name()))
              / median(row.getValue().get(Contender.GO.name()));
      System.out.println(compared ? " " + cell(share) : "");
    }
  }

  private static String cell(double value) {
    return Double.isNaN(value)
        ? " ".repeat(10)
        : String.format(Locale.ROOT, value < 1 ? "%10.3f" : "%10.2f", value);
  }

  static double median(@Nullable List<Double> values) {
    return values == null ? Double.NaN : Quantiles.median().compute(values);
  }
}

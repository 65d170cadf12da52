package dev.trowel.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Charts for tests, from texts. */
final class Charts {
  static final String CHART = "{apiVersion: v2, name: demo, version: 1.0.0}";
  static final String HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: demo}\n";

  private Charts() {}

  static Chart of(Map<String, String> texts) {
    SortedMap<String, byte[]> files = new TreeMap<>(Map.of("Chart.yaml", CHART.getBytes(UTF_8)));
    texts.forEach((path, text) -> files.put(path, text.getBytes(UTF_8)));
    try {
      return new Chart("charts/demo", files);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A chart with one ConfigMap, whose data is on line 4. */
  static Chart withData(String data) {
    return of(Map.of("templates/map.yaml", HEAD + "data: " + data + "\n"));
  }
}

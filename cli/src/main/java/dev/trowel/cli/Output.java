package dev.trowel.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.internal.shared.json.Mappers;
import java.io.PrintWriter;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The forms of a command's result. */
enum Output {
  TABLE,
  JSON,
  YAML;

  /** Prints a JSON or YAML list without holding all of it. */
  void printList(Stream<? extends JsonNode> items, PrintWriter out) {
    boolean first = true;
    for (Iterator<? extends JsonNode> rest = items.iterator(); rest.hasNext(); first = false) {
      JsonNode item = rest.next();
      out.print(
          this == JSON
              ? (first ? "[\n" : ",\n") + item.toPrettyString()
              : Mappers.YAML.asYaml(List.of(item)).substring("---\n".length()));
    }
    out.print(first ? "[]\n" : this == JSON ? "\n]\n" : "");
  }

  /** Prints a JSON or YAML document. */
  void print(JsonNode document, PrintWriter out) {
    out.print(this == JSON ? document.toPrettyString() + "\n" : Mappers.YAML.asYaml(document));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

package dev.trowel.components;

import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** What Gardener's functions answered. Tests are skipped where it is not beside the checkout. */
public final class RecordedAnswers {
  private RecordedAnswers() {}

  /** One test for each line about a function. The check is given its input and its output. */
  public static Stream<DynamicTest> of(
      String table, String function, BiConsumer<JsonNode, JsonNode> check) throws IOException {
    Path file = Path.of(System.getProperty("trowel.shared", "../../shared"), "data/answers", table);
    assumeTrue(Files.exists(file), table + " is not beside the checkout");
    List<JsonNode> rows =
        Files.readAllLines(file).stream().map(line -> Json.read(line, JsonNode.class)).toList();
    return IntStream.range(0, rows.size())
        .filter(i -> rows.get(i).path("function").asText().equals(function))
        .mapToObj(
            i ->
                dynamicTest(
                    "line " + (i + 1),
                    () -> check.accept(rows.get(i).get("input"), rows.get(i).get("output"))));
  }
}

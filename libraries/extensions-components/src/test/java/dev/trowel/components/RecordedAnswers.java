package dev.trowel.components;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Turns the recorded answers of one of Gardener's functions into tests. */
public final class RecordedAnswers {
  private RecordedAnswers() {}

  /** One test for each line of a function. The check is given its input and its output. */
  public static Stream<DynamicTest> of(
      String table, String function, BiConsumer<JsonNode, JsonNode> check) throws IOException {
    Path file = Path.of(System.getProperty("trowel.shared", "absent"), "data", "answers", table);
    assumeTrue(Files.exists(file), "Gardener's recorded answers are not present");
    List<String> lines = Files.readAllLines(file);
    List<DynamicTest> tests = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      JsonNode row = Json.read(lines.get(i), JsonNode.class);
      if (row.path("function").asText().equals(function)) {
        tests.add(
            dynamicTest(
                function + ", line " + (i + 1),
                () -> check.accept(row.path("input"), row.path("output"))));
      }
    }
    assertThat(tests).isNotEmpty();
    return tests.stream();
  }
}

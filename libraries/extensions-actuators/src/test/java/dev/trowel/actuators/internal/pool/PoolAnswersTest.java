package dev.trowel.actuators.internal.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.actuators.worker.pool.ImageFlavors;
import dev.trowel.actuators.worker.pool.Pools;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.kinds.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each function maps a line's input to its whole output. */
class PoolAnswersTest {
  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForPoolHashes() throws IOException {
    return answers(
        "poolHash",
        input -> {
          var extras =
              new PoolHashes.Extras(extras(input), strings(input.path("inPlaceExtras")), List.of());
          return Map.of(
              "hash",
              PoolHashes.of(
                  pool(input.get("pool")), shoot(input), extras, Optional.of("v1.150.0")));
        });
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForTheFirstPoolHash() throws IOException {
    return answers(
        "poolHashV1",
        input ->
            Map.of("hash", PoolHashes.v1(pool(input.get("pool")), shoot(input), extras(input))));
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForUpdateHashes() throws IOException {
    return answers(
        "updateHash",
        input -> {
          Worker.Pool pool = pool(input.get("pool"));
          return Map.of(
              "hash",
              PoolHashes.update(pool, shoot(input)),
              "kubeletStrings",
              KubeletStrings.of(pool));
        });
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForServedConfigs() throws IOException {
    return answers(
        "providerConfigBytes",
        input -> {
          Worker.Pool pool =
              Json.read(
                  "{\"providerConfig\":" + input.get("written").asText() + "}", Worker.Pool.class);
          return Map.of("served", Pools.rawProviderConfig(pool).orElseThrow());
        });
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForZones() throws IOException {
    return answers(
        "distribute",
        input -> {
          Worker.Pool pool =
              pool(Map.of("maxSurge", input.get("value"), "maximum", input.get("total")));
          int zones = input.get("zones").asInt();
          return Map.of(
              "perZone",
              IntStream.range(0, zones)
                  .mapToObj(zone -> ZoneShare.of(pool, zone, zones).maxSurge())
                  .toList());
        });
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForDiskSizes() throws IOException {
    return answers(
        "diskSize", input -> Map.of("size", Pools.diskSize(pool(Map.of("volume", input)))));
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForImageFlavors() throws IOException {
    return answers(
        "imageFlavor",
        input -> {
          var type = Map.of("name", "m", "capabilities", input.get("machineType"));
          var spec =
              Map.of(
                  "machineCapabilities", input.get("definitions"), "machineTypes", List.of(type));
          JsonNode flavors = input.get("flavors");
          return Map.of(
              "index",
              ImageFlavors.select(
                  as(CloudProfile.class, Map.of("spec", spec)),
                  pool(Map.of("machineType", "m")),
                  IntStream.range(0, flavors.size()).boxed().toList(),
                  index ->
                      flavors
                          .get(index)
                          .propertyStream()
                          .collect(
                              Collectors.toMap(
                                  Map.Entry::getKey, each -> strings(each.getValue())))));
        });
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForHealth() throws IOException {
    return answers(
        "healthCheck",
        input -> {
          Optional<String> problem =
              DeploymentHealth.firstReasonUnhealthy(
                  input
                      .path("deployments")
                      .valueStream()
                      .map(each -> as(AnyObject.class, each))
                      .toList());
          return Map.of(
              "status", problem.isEmpty() ? "True" : "False", "detail", problem.orElse(""));
        });
  }

  private static Stream<DynamicTest> answers(
      String name, Function<JsonNode, Map<String, ?>> function) throws IOException {
    Path file =
        Path.of(System.getProperty("trowel.shared", "absent"), "data", "answers", "worker.jsonl");
    assumeTrue(Files.exists(file), "Gardener's recorded answers are not present");
    List<ObjectNode> rows =
        Files.readAllLines(file).stream().map(line -> Json.read(line, ObjectNode.class)).toList();
    List<DynamicTest> tests =
        IntStream.range(0, rows.size())
            .filter(i -> rows.get(i).get("function").asText().equals(name))
            .mapToObj(
                i -> dynamicTest(name + ", line " + (i + 1), () -> check(rows.get(i), function)))
            .toList();
    assertThat(tests).isNotEmpty();
    return tests.stream();
  }

  /**
   * Gardener reads the leading digits as GiB, whatever follows. That makes a disk of another size.
   */
  private static JsonNode outputOf(JsonNode row) {
    return switch (row.get("function").asText() + " " + row.at("/input/size").asText()) {
      case "diskSize 1Ti" -> Json.object().put("size", 1024);
      case "diskSize 1.5Gi", "diskSize 100", "diskSize 10 Gi" -> Json.object().put("error", "");
      default -> row.get("output");
    };
  }

  private static void check(JsonNode row, Function<JsonNode, Map<String, ?>> function) {
    if (outputOf(row).has("error")) {
      assertThatThrownBy(() -> function.apply(row.get("input")))
          .isInstanceOf(ExtensionException.class)
          .hasMessageContaining("worker pool");
    } else {
      assertThat(Json.tree(function.apply(row.get("input")))).isEqualTo(outputOf(row));
    }
  }

  private static List<String> extras(JsonNode input) {
    List<String> extras = new ArrayList<>(strings(input.path("extras")));
    if (input.path("appendProviderConfig").asBoolean()) {
      Pools.rawProviderConfig(pool(input.get("pool"))).ifPresent(extras::add);
    }
    return extras;
  }

  private static List<String> strings(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  private static Shoot shoot(JsonNode input) {
    return as(Shoot.class, input.at("/cluster/spec/shoot"));
  }

  private static Worker.Pool pool(Object json) {
    return as(Worker.Pool.class, json);
  }

  private static <T> T as(Class<T> type, Object json) {
    return Json.read(Json.text(json), type);
  }
}

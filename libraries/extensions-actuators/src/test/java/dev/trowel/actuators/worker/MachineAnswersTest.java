package dev.trowel.actuators.worker;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.actuators.internal.pool.PoolHashes;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.kinds.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each function maps a line's input to its whole output. */
class MachineAnswersTest {
  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForDeployments() throws IOException {
    return answers(
        "machineDeployment",
        input -> {
          Worker.Pool pool = as(Worker.Pool.class, input.get("pool"));
          Cluster cluster = as(Cluster.class, input.get("cluster"));
          Shoot shoot = cluster.shoot().orElseThrow();
          Group group =
              Planner.group(
                  pool,
                  pool.zones(),
                  input.get("zoneIndex").asInt(),
                  shoot.technicalId().orElseThrow(),
                  new MachineSpec(Map.of()),
                  PoolHashes.of(pool, shoot, PoolHashes.Extras.NONE, Optional.empty()));
          ObjectNode deployment =
              MergePatch.apply(
                  input.path("existing"),
                  Json.tree(Map.of("metadata", Map.of("name", group.name()))));
          group.editDeployment(
              deployment,
              input.get("worker").asText(),
              Optional.ofNullable(input.get("restoredReplicas"))
                  .filter(JsonNode::isNumber)
                  .map(JsonNode::asInt),
              cluster.isHibernationEnabled());
          // Go leaves these out when they are 0.
          deployment
              .withObjectProperty("spec")
              .properties()
              .removeIf(
                  field ->
                      Set.of("replicas", "autoPreserveFailedMachineMax").contains(field.getKey())
                          && field.getValue().asInt() == 0);
          return Group.essence(deployment).orElseThrow();
        });
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForInPlaceUpdates() throws IOException {
    return answers(
        "inPlaceStatus",
        input -> {
          List<Worker.Pool> pools =
              input.get("pools").valueStream().map(pool -> as(Worker.Pool.class, pool)).toList();
          Map<String, String> wanted =
              pools.stream()
                  .filter(Worker.Pool::updatesInPlace)
                  .collect(
                      toMap(
                          Worker.Pool::name,
                          pool -> PoolHashes.update(pool, as(Shoot.class, Json.object()))));
          return Map.of(
              "after",
              Progress.reachedHashes(
                  pools,
                  wanted,
                  strings(input.path("before")),
                  objects(input.path("deployments"))));
        });
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForALook() throws IOException {
    return answers(
        "waitLook",
        input -> {
          try {
            return Progress.reasonNotReady(
                    strings(input.path("wanted")),
                    input.path("hibernating").asBoolean(),
                    Set.of(),
                    objects(input.path("deployments")),
                    objects(input.path("sets")),
                    () -> objects(input.path("machines")))
                .map(reason -> Map.of("result", "wait", "message", reason))
                .orElse(Map.of("result", "done"));
          } catch (ExtensionException e) {
            return Map.of("result", "fail", "message", Failure.messageOf(e));
          }
        });
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForAStuckManager() throws IOException {
    return answers(
        "stuck",
        input ->
            Map.of(
                "stuck",
                Progress.isStuck(
                    objects(input.path("deployments")),
                    objects(input.path("sets")),
                    Instant.parse(input.get("now").asText()))));
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForErrorCodes() throws IOException {
    return answers(
        "errorCodes",
        input -> {
          KnownCodes known = KnownCodes.none();
          for (Map.Entry<String, String> rule : strings(input.path("knownCodes")).entrySet()) {
            known =
                known.with(
                    new ErrorCode(rule.getKey()), Pattern.compile(rule.getValue()).asPredicate());
          }
          return Map.of(
              "codes",
              Failure.of(new ExtensionException(input.get("message").asText()), known).codes());
        });
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForSavedMachines() throws IOException {
    return answers(
        "machineState",
        input -> {
          Map<String, Object> summary = new TreeMap<>();
          MachineState.decode(input.path("state"), "status.state")
              .machineDeployments()
              .forEach(
                  (name, saved) ->
                      summary.put(
                          name,
                          Map.of(
                              "replicas",
                              saved.replicas(),
                              "machineSets",
                              names(saved.machineSets()),
                              "machines",
                              names(saved.machines()))));
          return Map.of("machineDeployments", summary);
        });
  }

  private static Stream<DynamicTest> answers(String name, Function<JsonNode, Object> function)
      throws IOException {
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

  private static void check(JsonNode row, Function<JsonNode, Object> function) {
    if (row.get("output").has("error")) {
      assertThatThrownBy(() -> function.apply(row.get("input")))
          .isInstanceOf(ExtensionException.class);
    } else {
      assertThat(Json.tree(function.apply(row.get("input")))).isEqualTo(row.get("output"));
    }
  }

  private static List<String> names(List<ObjectNode> objects) {
    return objects.stream().map(object -> object.at("/metadata/name").asText()).toList();
  }

  private static Map<String, String> strings(JsonNode map) {
    return map.propertyStream()
        .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().asText()));
  }

  private static List<AnyObject> objects(JsonNode list) {
    return list.valueStream().map(AnyObject::of).toList();
  }

  private static <T> T as(Class<T> type, JsonNode json) {
    return Json.read(Json.text(json), type);
  }
}

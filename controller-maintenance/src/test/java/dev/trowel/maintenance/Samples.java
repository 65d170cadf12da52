package dev.trowel.maintenance;

import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.maintenance.decision.Profile;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Shoots and profiles for tests. Each is a base with merge patches in YAML. */
public final class Samples {
  public static final Instant NOW = Instant.parse("2030-06-01T22:10:00Z");
  public static final String EXPIRED = "expirationDate: '2020-01-01T00:00:00Z'";

  private static final KubernetesSerialization PARSER = new KubernetesSerialization();

  private static final String SHOOT =
      """
      metadata: {name: s, namespace: garden-p, creationTimestamp: "2030-01-01T00:00:00Z"}
      spec:
        cloudProfile: {name: p}
        seedName: seed
        kubernetes: {version: 1.30.1}
        maintenance:
          timeWindow: {begin: 220000+0000, end: 230000+0000}
          autoUpdate: {kubernetesVersion: false, machineImageVersion: false}
      status:
        lastOperation: {type: Reconcile, state: Succeeded}
      """;

  private static final String PROFILE =
      """
      metadata: {name: p}
      spec:
        kubernetes: {versions: [{version: 1.30.1}]}
        machineTypes: [{name: m}]
      """;

  private Samples() {}

  public static ObjectNode yaml(String text) {
    return PARSER.unmarshal("#\n" + text, ObjectNode.class);
  }

  public static ObjectNode shootJson(String... patches) {
    return Stream.of(patches).map(Samples::yaml).reduce(yaml(SHOOT), MergePatch::apply);
  }

  public static ObjectNode profileJson(String... patches) {
    return Stream.of(patches).map(Samples::yaml).reduce(yaml(PROFILE), MergePatch::apply);
  }

  public static Shoot shoot(String... patches) {
    return decode(Shoot.class, shootJson(patches));
  }

  public static Profile profile(String... patches) {
    return Profile.of(decode(CloudProfile.class, profileJson(patches)));
  }

  public static <R extends ApiObject> R decode(Class<R> type, JsonNode json) {
    return ResourceKind.of(type).read(json);
  }

  public static String pool(String name, String imageVersion) {
    return "{name: %s, machine: {type: m, image: {name: os, version: '%s'}}}"
        .formatted(name, imageVersion);
  }

  public static String pools(String... pools) {
    return "spec: {provider: {workers: %s}}".formatted(List.of(pools));
  }

  public static String kubernetes(String versions) {
    return "spec: {kubernetes: {versions: [%s]}}".formatted(versions);
  }

  public static String image(String strategy, String versions) {
    return "spec: {machineImages: [{name: os, updateStrategy: %s, versions: [%s]}]}"
        .formatted(strategy, versions);
  }

  public static String auto(boolean kubernetes, boolean images) {
    return "spec: {maintenance: {autoUpdate: {kubernetesVersion: %s, machineImageVersion: %s}}}"
        .formatted(kubernetes, images);
  }

  public static String annotated(String key, String value) {
    return "metadata: {annotations: {%s: '%s'}}".formatted(key, value);
  }

  /**
   * One test for each line of an answer table of Gardener's. It is skipped where that is not beside
   * the checkout.
   */
  public static Stream<DynamicTest> answers(String table, Consumer<JsonNode> check)
      throws IOException {
    Path file = Path.of(System.getProperty("trowel.shared", "../../shared"), "data/answers", table);
    assumeTrue(Files.exists(file), table + " is not beside the checkout");
    return Files.readAllLines(file).stream()
        .map(line -> Json.read(line, JsonNode.class))
        .map(row -> dynamicTest(row.get("id").asText(), () -> check.accept(row)));
  }
}

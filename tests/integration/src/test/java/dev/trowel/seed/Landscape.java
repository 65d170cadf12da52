package dev.trowel.seed;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Seed;
import dev.trowel.core.model.Shoot;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A garden, a second API server as the seed cluster, and one Seed that joins them. */
final class Landscape implements AutoCloseable {
  static final Supplier<LocalApiServer> CLUSTER = Suppliers.memoize(Landscape::startCluster);
  static final String CORE = "/apis/core.gardener.cloud/v1beta1/";
  static final String MAPS = "/api/v1/namespaces/garden/configmaps";
  static final String PRIORITIES = "/apis/scheduling.k8s.io/v1/priorityclasses";
  static final String BACKUP =
      "backup: {provider: local, secretRef: {namespace: garden, name: backup}}";
  private static final Duration SOON = Duration.ofMillis(100);

  final TestSeed testkit;
  final String name;
  final ApiClient garden;
  final ApiClient cluster = ApiClient.of(CLUSTER.get().client());
  private final KubernetesClient seedClient;

  Landscape(TestSeed testkit) {
    this.testkit = testkit;
    this.name = testkit.shootName();
    this.garden = ApiClient.of(testkit.client());
    this.seedClient = testkit.faults().newClient(CLUSTER.get());
    List.of(
            Seed.class,
            Shoot.class,
            GardenKinds.BackupBucket.class,
            GardenKinds.ControllerInstallation.class)
        .forEach(testkit::install);
  }

  private static LocalApiServer startCluster() {
    LocalApiServer server = LocalApiServer.start();
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    return server;
  }

  static ObjectNode yaml(String text) {
    return new KubernetesSerialization()
        .convertValue(
            new KubernetesSerialization().unmarshal("value: " + text, Map.class).get("value"),
            ObjectNode.class);
  }

  static JsonNode get(ApiClient api, String path) {
    return find(api, path).orElse(MissingNode.getInstance());
  }

  static Optional<JsonNode> find(ApiClient api, String path) {
    try {
      return Optional.of(
          Json.read(api.send("GET", path, "application/json", null), JsonNode.class));
    } catch (KubernetesClientException e) {
      if (ApiFailure.NOT_FOUND.is(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  static void post(ApiClient api, String path, String object) {
    api.send("POST", path, "application/json", yaml(object).toString());
  }

  static void patch(ApiClient api, String path, String patch) {
    api.send("PATCH", path, "application/merge-patch+json", yaml(patch).toString());
  }

  static void delete(ApiClient api, String path) {
    api.send("DELETE", path, "application/json", null);
  }

  SeedController.Builder controller(String... others) {
    return tuned(
        SeedController.builder(
            SeedClientProvider.fixed(seedClient),
            Stream.concat(Stream.of(name), Stream.of(others)).toArray(String[]::new)));
  }

  static SeedController.Builder tuned(SeedController.Builder builder) {
    return builder
        .retryPeriod(SOON)
        .blockedPeriods(SOON, SOON)
        .syncPeriod(Duration.ofHours(1))
        .environment(Map.of());
  }

  void start(SeedController.Builder controller) {
    testkit.stop();
    testkit.start(controller.build());
  }

  /** Has both clusters forbid these requests, and no others. */
  void refuse(Predicate<ApiRequest> which) {
    testkit.faults().heal();
    testkit.faults().inject(Fault.FORBIDDEN, which);
  }

  void namespace(String namespace) {
    if (find(garden, "/api/v1/namespaces/" + namespace).isEmpty()) {
      post(garden, "/api/v1/namespaces", "{metadata: {name: %s}}".formatted(namespace));
    }
  }

  void create(String spec) {
    namespace("seed-" + name);
    createSeed(name, spec);
  }

  void createSeed(String seedName, String spec) {
    ObjectNode seed =
        yaml(
            "{metadata: {name: %s}, spec: {provider: {type: local, region: north, zones: [a, b]}, dns: {internal: {type: local, domain: example.com}}}}"
                .formatted(seedName));
    seed.withObjectProperty("spec").setAll(yaml("{" + spec + "}"));
    garden.create(GardenKinds.SEEDS, "", seed);
  }

  String path() {
    return CORE + "seeds/" + name;
  }

  JsonNode seed() {
    return get(garden, path());
  }

  String bucketPath() {
    return CORE + "backupbuckets/" + seed().at("/metadata/uid").asText();
  }

  /** Status, reason and message; empty if there is no such condition. */
  String condition(String type) {
    return seed()
        .at("/status/conditions")
        .valueStream()
        .filter(each -> each.path("type").asText().equals(type))
        .map(
            each ->
                Stream.of("status", "reason", "message")
                    .map(field -> each.path(field).asText())
                    .collect(joining(" | ")))
        .collect(joining());
  }

  static void eventually(org.awaitility.core.ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofSeconds(20))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(15))
        .untilAsserted(assertion);
  }

  void awaitSuccess() {
    eventually(
        () -> assertThat(seed().at("/status/lastOperation").toString()).contains("\"Succeeded\""));
  }

  void awaitError(String text) {
    eventually(
        () -> {
          JsonNode operation = seed().at("/status/lastOperation");
          assertThat(
                  operation.path("state").asText() + ": " + operation.path("description").asText())
              .startsWith("Error: ")
              .contains(text)
              .endsWith(" Operation will be retried.");
        });
  }

  void awaitGone() {
    eventually(() -> assertThat(find(garden, path())).isEmpty());
  }

  /** Runs one more pass, with the given controller. */
  void pass(SeedController.Builder controller) {
    testkit.stop();
    patch(garden, path() + "/status", "{status: {lastOperation: null}}");
    start(controller);
    awaitSuccess();
  }

  List<JsonNode> events() {
    return get(
            garden, "/api/v1/namespaces/default/events?fieldSelector=involvedObject.name%3D" + name)
        .path("items")
        .valueStream()
        .toList();
  }

  /** What the seed cluster holds for this Seed, by path. */
  Map<String, JsonNode> owned() {
    Map<String, JsonNode> found = new TreeMap<>();
    for (String list : List.of(MAPS, "/api/v1/namespaces/kube-system/configmaps", PRIORITIES)) {
      get(cluster, list + "?labelSelector=trowel.dev/seed%3D" + name)
          .path("items")
          .forEach(item -> found.put(list + "/" + item.at("/metadata/name").asText(), item));
    }
    return found;
  }

  @Override
  public void close() {
    testkit.stop();
    seedClient.close();
    owned().keySet().forEach(path -> delete(cluster, path));
  }
}

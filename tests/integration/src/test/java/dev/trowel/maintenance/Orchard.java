package dev.trowel.maintenance;

import static dev.trowel.maintenance.Samples.EXPIRED;
import static dev.trowel.maintenance.Samples.NOW;
import static dev.trowel.maintenance.Samples.annotated;
import static dev.trowel.maintenance.Samples.image;
import static dev.trowel.maintenance.Samples.kubernetes;
import static dev.trowel.maintenance.Samples.profileJson;
import static dev.trowel.maintenance.Samples.shoot;
import static dev.trowel.maintenance.Samples.shootJson;
import static dev.trowel.maintenance.Samples.yaml;
import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Writer;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.maintenance.decision.LastMaintenance;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;

/**
 * The base of tests on a real API server: a namespace of Shoots, their profile, and a clock that
 * can be set.
 */
@WithSeed
abstract class Orchard {
  static final Instant NOON = Instant.parse("2030-06-01T12:00:00Z");
  static final String MAINTAIN = annotated(Annotations.OPERATION, "maintain");

  /** Each run takes a Shoot one minor further, so that a second run shows. */
  private static final String STAIRS =
      kubernetes(
          IntStream.rangeClosed(30, 35)
              .mapToObj(minor -> "{version: 1.%d.1, %s}".formatted(minor, EXPIRED))
              .collect(joining(",")));

  TestSeed seed;
  ApiClient api;
  private volatile Duration offset = Duration.ZERO;

  final Clock clock =
      new Clock() {
        @Override
        public Instant instant() {
          return Instant.now().plus(offset);
        }

        @Override
        public ZoneId getZone() {
          return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
          return this;
        }
      };

  @BeforeEach
  void plant(TestSeed given) {
    Awaitility.setDefaultTimeout(Duration.ofSeconds(30));
    Awaitility.setDefaultPollInterval(Duration.ofMillis(20));
    seed = given;
    api = ApiClient.of(seed.client());
    builder().build().kinds().forEach(seed::install);
    api.create(
        ResourceKind.of(CloudProfile.class),
        "",
        profileJson(
            STAIRS,
            image("major", "{version: 1.0.0}, {version: 2.0.0}"),
            "metadata: {name: %s}".formatted(seed.shootName())));
    setTime(NOW);
  }

  void setTime(Instant time) {
    offset = Duration.between(Instant.now(), time);
  }

  /** With one worker, so that {@link #settle} works. */
  MaintenanceController.Builder builder() {
    return MaintenanceController.builder(MaintenanceScope.namespaces(seed.namespace()))
        .clock(clock)
        .workers(1)
        .backoff(Duration.ofMillis(20), Duration.ofMillis(200));
  }

  void start() {
    seed.start(builder().build());
  }

  /**
   * Creates a Shoot with its status. Do that before the controller starts, unless the status does
   * not matter.
   */
  Shoot create(String name, String... patches) {
    ObjectNode json =
        MergePatch.apply(
            shootJson(
                "{metadata: {name: %s, namespace: null}, spec: {cloudProfile: {name: %s}}}"
                    .formatted(name, seed.shootName())),
            Json.object());
    json = Stream.of(patches).map(Samples::yaml).reduce(json, MergePatch::apply);
    Shoot created = api.create(Garden.SHOOTS, seed.namespace(), json);
    return patch(Garden.SHOOTS, created.key(), Writer.Part.STATUS, json.retain("status"));
  }

  Shoot get(Shoot shoot) {
    return api.get(Garden.SHOOTS, shoot.key()).orElseThrow();
  }

  void patch(Shoot shoot, String patch) {
    patch(Garden.SHOOTS, shoot.key(), Writer.Part.MAIN, yaml(patch));
  }

  /** An unguarded merge patch, as a person would send it. */
  <T extends ApiObject> T patch(
      ResourceKind<T> kind, ObjectKey key, Writer.Part part, ObjectNode patch) {
    String path = kind.path(key) + (part == Writer.Part.STATUS ? "/status" : "");
    return kind.read(
        Json.read(
            api.send("PATCH", path, "application/merge-patch+json", Json.text(patch)),
            ObjectNode.class));
  }

  String version(Shoot shoot) {
    return get(shoot).kubernetesVersion().orElseThrow();
  }

  LastMaintenance awaitReport(Shoot shoot, OperationState state) {
    return await()
        .until(
            () -> LastMaintenance.of(get(shoot)),
            last -> last.filter(found -> found.state().equals(state)).isPresent())
        .orElseThrow();
  }

  /**
   * Returns once the controller has dealt with all changes so far, by having it serve Shoots that
   * come after them.
   */
  void settle() {
    for (int round = 0; round < 2; round++) {
      Shoot canary =
          create("canary-" + UUID.randomUUID(), MAINTAIN, "metadata: {labels: {team: a}}");
      awaitReport(canary, OperationState.SUCCEEDED);
    }
  }

  /** The controller's requests for one Shoot, each as {@link #label} words it. */
  List<String> requests(Shoot shoot) {
    return seed.requests().stream()
        .filter(request -> isFor(shoot, request))
        .map(Orchard::label)
        .toList();
  }

  /** Runs code once, just before the next request with this label. */
  void before(Shoot shoot, String label, Runnable action) {
    seed.faults().beforeNext(labelled(shoot, label), action);
  }

  static Predicate<ApiRequest> labelled(Shoot shoot, String label) {
    return request -> isFor(shoot, request) && label(request).equals(label);
  }

  /** The Events about a Shoot, as "type reason note", without the run's id. */
  List<String> events(Shoot shoot) {
    return seed
        .client()
        .events()
        .v1()
        .events()
        .inNamespace(seed.namespace())
        .list()
        .getItems()
        .stream()
        .filter(event -> event.getRegarding().getUid().equals(shoot.uid()))
        .map(
            event ->
                event.getType()
                    + " "
                    + event.getReason()
                    + " "
                    + event.getNote().replaceFirst("^\\[\\w{8}] ", "[id] "))
        .toList();
  }

  static boolean isFor(Shoot shoot, ApiRequest request) {
    return request.path().matches(".*/shoots/" + shoot.name() + "([/?].*)?");
  }

  /** GET, "dry run", "spec", or the state that a status patch sets. */
  static String label(ApiRequest request) {
    if (request.path().endsWith("/status")) {
      return yaml(request.body()).at("/status/lastMaintenance/state").asText("status");
    }
    return request.body().isEmpty()
        ? request.method()
        : request.path().contains("dryRun") ? "dry run" : "spec";
  }
}

package dev.trowel.core;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.OperationType;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.infrastructure.InfrastructureController;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/**
 * The base of tests that tell a story on a real API server, with an actuator that notes its calls.
 */
@WithSeed
abstract class Stage {
  static final String SPEC = "type: acme";
  static final String FINALIZER = InfrastructureController.FINALIZER;
  static final Duration NEVER = Duration.ofHours(1);

  interface Behaviour {
    void act(Infrastructure infrastructure, Context context) throws Exception;
  }

  /** The calls for the test's own shoot, by the name of the method. */
  final List<String> calls = new CopyOnWriteArrayList<>();

  TestSeed seed;

  private final Map<String, Behaviour> behaviours = new ConcurrentHashMap<>();
  private Gardenlet neighbour;
  private Infrastructure canary;

  @BeforeAll
  static void bePatient() {
    Awaitility.setDefaultTimeout(Duration.ofSeconds(30));
    Awaitility.setDefaultPollInterval(Duration.ofMillis(10));
  }

  @BeforeEach
  void takeSeed(TestSeed given) {
    seed = given;
    seed.install(Infrastructure.class);
  }

  /** With one worker, so that {@link #settle} works. */
  ExtensionControllerBuilder<Infrastructure> builder() {
    return InfrastructureController.builder(
            "acme",
            new Actuator<>() {
              @Override
              public void reconcile(Infrastructure infrastructure, Context context)
                  throws Exception {
                call("reconcile", infrastructure, context);
              }

              @Override
              public void delete(Infrastructure infrastructure, Context context) throws Exception {
                call("delete", infrastructure, context);
              }

              @Override
              public void forceDelete(Infrastructure infrastructure, Context context)
                  throws Exception {
                call("forceDelete", infrastructure, context);
              }

              @Override
              public void migrate(Infrastructure infrastructure, Context context) throws Exception {
                call("migrate", infrastructure, context);
              }

              @Override
              public void restore(Infrastructure infrastructure, Context context) throws Exception {
                call("restore", infrastructure, context);
              }
            })
        .workers(1);
  }

  void start() {
    seed.start(builder().build());
  }

  void restart() {
    seed.stop();
    seed.faults().heal();
    start();
  }

  void on(String method, Behaviour behaviour) {
    behaviours.put(method, behaviour);
  }

  void once(String method, Behaviour behaviour) {
    on(
        method,
        (infrastructure, context) -> {
          behaviours.remove(method);
          behaviour.act(infrastructure, context);
        });
  }

  static Behaviour throwing(Exception failure) {
    return (infrastructure, context) -> {
      throw failure;
    };
  }

  Infrastructure create() {
    return seed.create(Infrastructure.class, SPEC);
  }

  Infrastructure created() {
    return seed.awaitSucceeded(create(), OperationType.CREATE);
  }

  Infrastructure reconciled(Infrastructure infrastructure) {
    seed.requestOperation(infrastructure, "reconcile");
    return seed.awaitSucceeded(infrastructure, OperationType.RECONCILE);
  }

  /**
   * Returns once the controller has dealt with all changes to Infrastructures so far: watch and
   * queue keep their order, so a request for another object is served after them. A key that was
   * added during its own pass joins the queue later, hence the second round.
   */
  void settle() {
    if (canary == null) {
      neighbour = seed.anotherShoot();
      canary =
          neighbour.awaitSucceeded(
              neighbour.create(Infrastructure.class, SPEC), OperationType.CREATE);
    }
    for (int round = 0; round < 2; round++) {
      neighbour.requestOperation(canary, "reconcile");
      neighbour.awaitSucceeded(canary, OperationType.RECONCILE);
    }
  }

  /** The controller's requests in the test's namespace, each as {@link #label} words it. */
  List<String> requests() {
    return seed.requests().stream().filter(this::isOurs).map(Stage::label).toList();
  }

  /** Runs code once, just before the next request with this label. */
  void before(String label, Runnable action) {
    seed.faults().beforeNext(labelled(label), action);
  }

  Predicate<ApiRequest> labelled(String label) {
    return request -> isOurs(request) && label(request).equals(label);
  }

  boolean isOurs(ApiRequest request) {
    return request.path().contains(seed.namespace() + "/infrastructures");
  }

  /** GET, a state such as Processing, or the fields that a patch changes. */
  static String label(ApiRequest request) {
    if (request.body().isEmpty()) {
      return request.method();
    }
    JsonNode patch = Json.read(request.body(), JsonNode.class);
    if (patch.isArray()) {
      return patch
          .valueStream()
          .filter(
              operation -> operation.path("path").asText().equals("/status/lastOperation/state"))
          .map(operation -> operation.path("value").asText())
          .findFirst()
          .orElseGet(
              () ->
                  patch
                      .findValuesAsText("path")
                      .get(patch.size() - 1)
                      .replaceFirst("/\\w+/(\\w+).*", "$1"));
    }
    if (patch.path("status").has("lastOperation")) {
      return patch.at("/status/lastOperation/state").asText();
    }
    return patch
        .path(patch.has("status") ? "status" : "metadata")
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(field -> !field.equals("resourceVersion"))
        .sorted()
        .collect(joining("+"));
  }

  static String outcome(Infrastructure infrastructure) {
    return infrastructure
        .lastOperation()
        .map(last -> last.type() + "/" + last.state())
        .orElse("none");
  }

  private void call(String method, Infrastructure infrastructure, Context context)
      throws Exception {
    if (infrastructure.namespace().equals(seed.namespace())) {
      calls.add(method);
      behaviours.getOrDefault(method, (ignored, unused) -> {}).act(infrastructure, context);
    }
  }
}

package dev.trowel.interop;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.interop.landscape.Console;
import dev.trowel.interop.landscape.Kind;
import dev.trowel.interop.landscape.Seed;
import dev.trowel.interop.landscape.SeedNetwork;
import dev.trowel.interop.landscape.Server;
import dev.trowel.interop.landscape.Waiting;
import dev.trowel.interop.landscape.Workspace;
import dev.trowel.testkit.internal.Yaml;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Takes one Shoot through named steps, and explains a step that fails or hangs. */
final class ShootStory implements AutoCloseable {
  static final String PROJECT = "garden-dev";
  static final Duration STEP_LIMIT = Duration.ofMinutes(7);

  final Server garden = Server.named("garden");
  final Cloud cloud;
  final String namespace;

  private final String name;
  private final Map<String, Server> seeds = new LinkedHashMap<>();
  private final Set<String> reportedErrors = new HashSet<>();
  private String seedName = "";

  ShootStory(String name, String account) {
    this.name = name;
    cloud = new Cloud(garden, name, account);
    namespace = cloud.technicalId();
  }

  /** The landscape's sample Shoot with another name, and these changes. */
  static ObjectNode sample(String name, String patch) {
    ObjectNode shoot =
        MergePatch.apply(Yaml.object(Workspace.read(Workspace.SHOOT)), Yaml.object(patch));
    shoot.withObjectProperty("metadata").put("name", name);
    return shoot;
  }

  void step(String title, Runnable action) {
    Instant start = Instant.now();
    try {
      action.run();
      seeds.keySet().forEach(Audit::assertNothingWasForbidden);
    } catch (AssertionError | RuntimeException e) {
      Console.say(
          "Shoot %s: %s FAILED: %s%n%s".formatted(name, title, e.getMessage(), diagnosis()));
      throw new AssertionError("the step \"" + title + "\" failed", e);
    }
    Console.say(
        "Shoot %s: %s (%d s)"
            .formatted(name, title, Duration.between(start, Instant.now()).toSeconds()));
  }

  /** The seed that has, or is about to get, the control plane. */
  Server seed() {
    return seeds.get(seedName);
  }

  AnyObject inSeed(Kind kind, String objectName) {
    return seed().get(kind, namespace, objectName);
  }

  List<AnyObject> allInSeed(Kind kind) {
    return seed().list(kind.in(namespace));
  }

  /** A new connection to the shoot, by the name that the DNS example has published. */
  Server connect() {
    return Server.named(namespace);
  }

  AnyObject shoot() {
    return garden.get(Kind.SHOOT, PROJECT, name);
  }

  void create(SeedNetwork seed, String... extensions) {
    choose(seed);
    ObjectNode shoot =
        sample(
            name,
            "spec: {seedName: %s, credentialsBindingName: %s}"
                .formatted(seedName, cloud.account()));
    for (String type : extensions) {
      shoot.withArray("/spec/extensions").addObject().put("type", type);
    }
    garden.api().create(Kind.SHOOT.resource, PROJECT, shoot);
  }

  void moveTo(SeedNetwork seed) {
    choose(seed);
    garden.patch(shoot(), "/binding", Yaml.object("spec: {seedName: " + seedName + "}"));
  }

  void edit(Consumer<ObjectNode> editSpec) {
    garden.api().writer(shoot()).editJson(json -> editSpec.accept(json.withObjectProperty("spec")));
  }

  void operate(String operation) {
    garden.api().writer(shoot()).setAnnotation("gardener.cloud/operation", operation);
  }

  void delete() {
    garden.api().delete(shoot());
  }

  /** Waits for a check that the running operation is to satisfy, unless the Shoot fails first. */
  void await(String what, Runnable check) {
    Waiting.until(
        what,
        STEP_LIMIT,
        () -> {
          garden.find(Kind.SHOOT, PROJECT, name).ifPresent(this::watchForErrors);
          check.run();
        });
  }

  void awaitSucceeded(String type) {
    await(
        type + " has succeeded",
        () -> {
          AnyObject shoot = shoot();
          assertThat(shoot.json().at("/status/observedGeneration").asLong())
              .isEqualTo(shoot.generation());
          assertThat(operationOf(shoot)).isEqualTo(type + " Succeeded");
        });
  }

  void awaitGone() {
    await("the Shoot is gone", () -> assertThat(garden.find(Kind.SHOOT, PROJECT, name)).isEmpty());
  }

  void awaitHealthy() {
    Waiting.until(
        "the Shoot is healthy",
        Duration.ofMinutes(3),
        () ->
            assertThat(shoot().json().at("/status/conditions"))
                .hasSizeGreaterThanOrEqualTo(5)
                .allMatch(condition -> condition.path("status").asText().equals("True")));
  }

  /** The type and the state of the last operation. */
  static String operationOf(AnyObject object) {
    JsonNode operation = object.json().at("/status/lastOperation");
    return operation.path("type").asText() + " " + operation.path("state").asText();
  }

  @Override
  public void close() {
    garden.close();
    seeds.values().forEach(Server::close);
  }

  private void choose(SeedNetwork seed) {
    seedName = seed.name();
    Seed.awaitReady(garden, seedName);
    seeds.computeIfAbsent(seedName, Server::named);
  }

  /** The gardenlet repeats an operation after an error, but not after a failure. */
  private void watchForErrors(AnyObject shoot) {
    JsonNode status = shoot.json().path("status");
    for (String error : status.path("lastErrors").findValuesAsText("description")) {
      if (reportedErrors.add(error)) {
        Console.say("Shoot %s reports an error: %s".formatted(name, error));
      }
    }
    boolean isCurrent = status.path("observedGeneration").asLong() == shoot.generation();
    checkState(!isCurrent || !operationOf(shoot).endsWith(" Failed"), "the Shoot has failed");
  }

  private String diagnosis() {
    List<String> lines = new ArrayList<>();
    try {
      garden
          .find(Kind.SHOOT, PROJECT, name)
          .ifPresent(
              shoot -> lines.add("Last operation: " + shoot.json().at("/status/lastOperation")));
      seeds.forEach(
          (seed, server) ->
              unfinishedIn(server).forEach(it -> lines.add("In " + seed + ": " + it)));
    } catch (KubernetesClientException e) {
      lines.add("No more can be read: " + e.getMessage());
    }
    lines.add(
        "The logs are in " + Workspace.LOGS + "; harness.log says what each pod has waited for.");
    return String.join("\n", lines).indent(4);
  }

  private List<String> unfinishedIn(Server seed) {
    List<String> lines = new ArrayList<>();
    for (Kind kind : Kind.ofExtensions()) {
      for (AnyObject object : seed.list(kind.all())) {
        boolean isOurs = object.namespace().isEmpty() || object.namespace().equals(namespace);
        boolean isDone =
            operationOf(object).endsWith(" Succeeded")
                && !object.isDeleting()
                && !object.annotations().containsKey("gardener.cloud/operation");
        if (isOurs && !isDone) {
          JsonNode status = object.json().path("status");
          lines.add(
              "%s %s %s".formatted(object, status.path("lastOperation"), status.path("lastError")));
        }
      }
    }
    seed.list(Kind.POD.in(namespace).where("status.phase", "Pending"))
        .forEach(pod -> lines.add(pod + " is pending"));
    return lines;
  }
}

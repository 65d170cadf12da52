package dev.trowel.interop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.interop.landscape.Daemon;
import dev.trowel.interop.landscape.Kind;
import dev.trowel.interop.landscape.Program;
import dev.trowel.interop.landscape.SeedNetwork;
import dev.trowel.interop.landscape.Server;
import dev.trowel.interop.landscape.Waiting;
import dev.trowel.interop.landscape.Windows;
import dev.trowel.interop.landscape.Workspace;
import dev.trowel.testkit.internal.Yaml;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Trowel's maintenance beside Gardener's, for Shoots on a Seed that has no gardenlet. */
@ExtendWith(OneAtATime.class)
class MaintenanceTest {
  private static final Duration LIMIT = Duration.ofMinutes(2);
  private static final String OPERATION = "gardener.cloud/operation";
  private static final String APPLIED = "trowel.dev/maintenance-applied";

  /** A Shoot's changes to the sample, and the Kubernetes version that it is to end with. */
  record Twin(String name, String state, JsonNode patch, String ends) {}

  private final Server garden = Server.named("garden");
  private final List<Twin> twins =
      Yaml.object(Workspace.template("twins.yaml", Map.of()))
          .path("twins")
          .valueStream()
          .map(twin -> Json.convert(twin, Twin.class))
          .toList();

  @BeforeEach
  void createSeedAndProfile() {
    garden.apply(new SeedNetwork("idle", 4).seed().toString());
    garden.apply(Workspace.template("twins-profile.yaml", Map.of("expiry", "null")));
  }

  @AfterEach
  void deleteShoots() {
    garden
        .list(Kind.SHOOT.in(ShootStory.PROJECT).labelled("maintainer"))
        .forEach(garden.api()::delete);
    garden.close();
  }

  @Test
  void twinsEndAlike() {
    for (Twin twin : twins) {
      for (String maintainer : List.of("gardener", "trowel")) {
        create(maintainer, twin.name(), twin.state(), Duration.ofHours(12), twin.patch());
      }
    }
    expireVersions();

    requestMaintenance("gardener");
    awaitMaintained("gardener");
    // Gardener's maintenance cannot be switched off, and it would be the faster.
    Daemon.CONTROLLER_MANAGER.whileStopped(
        () -> {
          requestMaintenance("trowel");
          try (Program trowel = startTrowel("maintainer=trowel")) {
            awaitMaintained("trowel");
          }
        });

    for (Twin twin : twins) {
      assertThat(outcomeOf(shoot("trowel", twin.name())))
          .as(twin.name())
          .isEqualTo(outcomeOf(shoot("gardener", twin.name())));
    }
    Audit.assertNothingWasForbidden("garden");
  }

  @Test
  void togetherTheyTakeOneStep() {
    // Both are in their windows. From 1.32.9 there will be two steps, and from 1.33.5 one.
    Daemon.CONTROLLER_MANAGER.whileStopped(
        () -> {
          createInWindow("far", "1.32.9");
          createInWindow("near", "1.33.5");
          requestMaintenance("both");
        });
    // A new controller manager looks at each Shoot once, and then only on request.
    awaitServed("both");
    expireVersions();

    try (Program trowel = startTrowel("maintainer=both")) {
      awaitVersion("near", "1.34.3");
      Waiting.until(
          "Trowel stands back", LIMIT, () -> assertThat(trowel.output()).contains("both-far"));
      assertThat(versionOf(shoot("both", "far"))).isEqualTo("1.32.9");

      requestMaintenance("both");
      awaitVersion("far", "1.33.5");
      awaitServed("both");
    }

    // Left alone, Trowel does not add to the step that Gardener has taken in this window.
    Daemon.CONTROLLER_MANAGER.whileStopped(
        () -> {
          // Trowel looks at "far" before it has finished with this one.
          createInWindow("last", "1.34.0");
          garden.patch(
              shoot("both", "last"),
              "spec: {maintenance: {autoUpdate: {kubernetesVersion: true}}}");
          try (Program trowel = startTrowel("maintainer in (both)")) {
            awaitVersion("last", "1.34.3");
          }
          assertThat(versionOf(shoot("both", "far"))).isEqualTo("1.33.5");
          assertThat(shoot("both", "far").annotations()).doesNotContainKey(APPLIED);
          assertThat(shoot("both", "near").annotations()).containsKey(APPLIED);
        });
    Audit.assertNothingWasForbidden("garden");
  }

  private void createInWindow(String name, String version) {
    JsonNode patch = Yaml.object("spec: {kubernetes: {version: " + version + "}}");
    create("both", name, "Succeeded", Duration.ofMinutes(-10), patch);
  }

  private void create(
      String maintainer, String name, String state, Duration untilWindow, JsonNode patch) {
    String common =
        """
        metadata: {labels: {maintainer: %s}}
        spec:
          seedName: idle
          cloudProfile: {name: twins}
          extensions: null
          maintenance: {timeWindow: %s, autoUpdate: {kubernetesVersion: false, machineImageVersion: false}}
        """
            .formatted(maintainer, Windows.beginningIn(untilWindow));
    ObjectNode wanted = MergePatch.apply(ShootStory.sample(maintainer + "-" + name, common), patch);
    Waiting.until(
        "the garden takes the Shoot " + name,
        Duration.ofSeconds(20),
        () -> garden.api().create(Kind.SHOOT.resource, ShootStory.PROJECT, wanted));
    garden.patchStatus(
        shoot(maintainer, name),
        Yaml.object(
            """
            seedName: idle
            observedGeneration: 1
            lastOperation: {type: Reconcile, state: %s, progress: 100, description: Done, lastUpdateTime: "%s"}
            """
                .formatted(state, Instant.now())));
  }

  private void expireVersions() {
    garden.apply(
        Workspace.template("twins-profile.yaml", Map.of("expiry", "'2020-01-01T00:00:00Z'")));
  }

  private Program startTrowel(String selector) {
    return TrowelChart.start(
        garden,
        "maintenance",
        "{enabled: true, namespaces: [%s]}".formatted(ShootStory.PROJECT),
        "--namespace=" + ShootStory.PROJECT,
        "--selector=" + selector);
  }

  private void requestMaintenance(String maintainer) {
    shootsOf(maintainer)
        .forEach(it -> garden.api().writer(it).setAnnotation(OPERATION, "maintain"));
  }

  private void awaitServed(String maintainer) {
    Waiting.until(
        "all requests for maintenance are served",
        LIMIT,
        () ->
            assertThat(shootsOf(maintainer))
                .noneMatch(it -> "maintain".equals(it.annotations().get(OPERATION)))
                .noneMatch(
                    it -> Server.text(it, "/status/lastMaintenance/state").equals("Processing")));
  }

  private void awaitMaintained(String maintainer) {
    Waiting.until(
        maintainer + " has upgraded its twins",
        LIMIT,
        () ->
            twins.forEach(
                twin -> {
                  AnyObject shoot = shoot(maintainer, twin.name());
                  assertThat(versionOf(shoot))
                      .as("%s %s", shoot, shoot.json().at("/status/lastMaintenance"))
                      .isEqualTo(twin.ends());
                }));
    awaitServed(maintainer);
  }

  private void awaitVersion(String name, String version) {
    Waiting.until(
        name + " is upgraded",
        LIMIT,
        () -> assertThat(versionOf(shoot("both", name))).isEqualTo(version));
  }

  private List<AnyObject> shootsOf(String maintainer) {
    return garden.list(Kind.SHOOT.in(ShootStory.PROJECT).labelled("maintainer=" + maintainer));
  }

  private AnyObject shoot(String maintainer, String name) {
    return garden.get(Kind.SHOOT, ShootStory.PROJECT, maintainer + "-" + name);
  }

  private static String versionOf(AnyObject shoot) {
    return Server.text(shoot, "/spec/kubernetes/version");
  }

  /** All that maintenance may write, without what holds a name or a time. */
  private static String outcomeOf(AnyObject shoot) {
    ObjectNode json = shoot.json();
    ObjectNode outcome = Json.object().put("generation", shoot.generation());
    outcome.set("annotations", json.withObject("/metadata/annotations").without(APPLIED));
    outcome.set(
        "lastMaintenance", json.withObject("/status/lastMaintenance").without("triggeredTime"));
    json.withObject("/spec/maintenance").remove("timeWindow");
    outcome.set("spec", json.withObjectProperty("spec").without("dns"));
    return outcome.toPrettyString();
  }
}

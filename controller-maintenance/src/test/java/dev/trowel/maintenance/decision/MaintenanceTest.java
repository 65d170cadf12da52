package dev.trowel.maintenance.decision;

import static dev.trowel.maintenance.Samples.EXPIRED;
import static dev.trowel.maintenance.Samples.NOW;
import static dev.trowel.maintenance.Samples.annotated;
import static dev.trowel.maintenance.Samples.answers;
import static dev.trowel.maintenance.Samples.auto;
import static dev.trowel.maintenance.Samples.decode;
import static dev.trowel.maintenance.Samples.image;
import static dev.trowel.maintenance.Samples.kubernetes;
import static dev.trowel.maintenance.Samples.pool;
import static dev.trowel.maintenance.Samples.pools;
import static dev.trowel.maintenance.Samples.profile;
import static dev.trowel.maintenance.Samples.shoot;
import static dev.trowel.maintenance.Samples.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import dev.trowel.core.json.Json;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.Shoot;
import dev.trowel.maintenance.decision.MaintenanceDecision.PassedOver;
import dev.trowel.maintenance.internal.annotation.Keys;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaintenanceTest {
  private static final String ROTATE_ALL =
      "spec: {maintenance: {autoRotation: {credentials: {sshKeypair: {rotationPeriod: 168h0m0s},"
          + " observability: {rotationPeriod: 1.5h}, etcdEncryptionKey: {rotationPeriod: 1h}}}}}";

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswers() throws IOException {
    return answers(
        "maintenance.jsonl",
        row -> {
          MaintenanceDecision decision =
              Maintenance.standard()
                  .decide(
                      decode(Shoot.class, row.get("shoot")),
                      Profile.of(decode(CloudProfile.class, row.get("cloudProfile"))),
                      Instant.parse(row.get("now").asText()));
          assertThat(
                  ServerForecast.outcomeOf(
                      decision, Profile.of(decode(CloudProfile.class, row.get("cloudProfile")))))
              .as("Gardener admits each of these runs")
              .isSameAs(decision);
          Optional<LastMaintenance> last = decision.lastMaintenance();
          ObjectNode answer =
              Json.object()
                  .put("kubernetesVersion", decision.kubernetesVersion())
                  .put("state", last.map(it -> it.state().value()).orElse(null))
                  .put("description", last.map(LastMaintenance::description).orElse(null))
                  .put("failureReason", last.map(LastMaintenance::failureReason).orElse(null))
                  .put("operation", decision.annotations().get(Annotations.OPERATION))
                  .put("tasks", decision.annotations().get(Keys.TASKS));
          ArrayNode pools = answer.putArray("pools");
          decision
              .pools()
              .forEach(
                  pool ->
                      pools
                          .addObject()
                          .put("name", pool.name())
                          .put("kubernetesVersion", pool.kubernetesVersion())
                          .put("imageVersion", pool.imageVersion()));
          assertThat(answer).isEqualTo(row.get("expect"));
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "false | {version: 1.30.1}, {version: 1.30.2} | 1.30.1",
        "true | {version: 1.30.1}, {version: 1.30.9}, {version: 1.30.10}, {version: 1.31.0} |"
            + " 1.30.10",
        "true | {version: 1.30.1}, {version: 1.30.2}, {version: 1.30.3, classification:"
            + " deprecated}, {version: 1.30.4, classification: preview} | 1.30.2",
        "true | {version: 1.30.1}, {version: 1.30.2, lifecycle: [{classification: supported,"
            + " startTime: '2031-01-01T00:00:00Z'}]} | 1.30.1",
        "false | {version: 1.30.1, EXPIRED}, {version: 1.30.2, classification: deprecated},"
            + " {version: 1.31.0} | 1.30.2",
        "false | {version: 1.31.0}, {version: 1.31.1, classification: deprecated}, {version:"
            + " 1.31.2, EXPIRED}, {version: 1.32.0} | 1.31.1",
        "false | {version: 1.31.1, EXPIRED}, {version: 1.32.0} | 1.31.1",
        "false | {version: 1.32.0} | 1.30.1"
      })
  void choosesAKubernetesVersion(boolean automatic, String versions, String chosen) {
    assertThat(
            decide(shoot(auto(automatic, false)), kubernetes(versions.replace("EXPIRED", EXPIRED)))
                .kubernetesVersion())
        .isEqualTo(chosen);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "patch | {version: 15.5.1, classification: preview}, {version: 15.6.1}, {version: 15.6.2,"
            + " EXPIRED} | 15.6.1",
        "minor | {version: 15.4.1}, {version: 15.4.2}, {version: 15.9.0} | 15.4.2",
        "minor | {version: 17.0.0}, {version: 17.1.0-gen2}, {version: 17.1.0}, {version: 18.0.0} |"
            + " 17.1.0",
        "major | {version: 15.4.1}, {version: 16.0.0}, {version: 17.0.0, architectures: [arm64]},"
            + " {version: 18.0.0, cri: [{name: docker}]} | 16.0.0",
        "major | {version: 16.0.0, EXPIRED} | 15.4.1"
      })
  void choosesAnImageVersion(String strategy, String versions, String chosen) {
    assertThat(
            images(
                decide(
                    shoot(auto(false, true), pools(pool("a", "15.4.1"))),
                    image(strategy, versions.replace("EXPIRED", EXPIRED)))))
        .containsExactly(chosen);
  }

  @Test
  void onlyThePoolWithAnExpiredImageIsUpdatedInEitherOrder() {
    String offer =
        image(
            "major", "{version: 1.0.0, %s}, {version: 1.1.0}, {version: 2.0.0}".formatted(EXPIRED));

    assertThat(images(decide(shoot(pools(pool("a", "1.0.0"), pool("b", "1.1.0"))), offer)))
        .containsExactly("2.0.0", "1.1.0");
    assertThat(images(decide(shoot(pools(pool("b", "1.1.0"), pool("a", "1.0.0"))), offer)))
        .containsExactly("1.1.0", "2.0.0");
  }

  @Test
  void aPoolOnAPreviewIsNotDowngraded() {
    String offer =
        image(
            "major",
            "{version: 1.1.0}, {version: 1.2.0, classification: deprecated}, {version: 1.3.0,"
                + " classification: preview}");

    assertThat(
            images(
                decide(
                    shoot(auto(false, true), pools(pool("a", "1.0.0"), pool("b", "1.3.0"))),
                    offer)))
        .containsExactly("1.1.0", "1.3.0");
  }

  @Test
  void aPoolThatTheProfileDoesNotKnowFailsAloneAndAllAreReportedInOrder() {
    MaintenanceDecision decision =
        decide(
            shoot(
                pools(
                    pool("z", "1.0").replace("type: m", "type: gone"),
                    pool("y", "1.0").replace("name: os", "name: other"),
                    pool("x", "1.0"))),
            image("major", "{version: '1.1'}"));

    assertThat(images(decision)).containsExactly("1.0", "1.0", "1.1");
    assertThat(decision.report().orElseThrow().description())
        .startsWith("(1/3) maintenance operations successful. ")
        .containsSubsequence(
            "\"z\"", "\"y\"", "\"x\": Updated machine image \"os\" from \"1.0\" to \"1.1\"");
    assertThat(decision.report().orElseThrow().failureReason())
        .isEqualTo(
            "Worker pool \"z\": machine type \"gone\" of worker \"z\" does not exist in"
                + " cloudprofile, Worker pool \"y\": no machineImage with name \"other\" (specified"
                + " in shoot) could be found in the cloudProfile \"p\"");
  }

  @Test
  void anImageThatCannotTakeTheNewKubeletIsChosenAgain() {
    MaintenanceDecision decision =
        decide(
            shoot(pools(pool("a", "1.0.0"))),
            kubernetes("{version: 1.31.0}"),
            image(
                "major",
                "{version: 1.0.0, kubeletVersionConstraint: '< 1.31'}, {version: 2.0.0,"
                    + " kubeletVersionConstraint: '>= 1.31'}"));

    assertThat(decision.updates())
        .extracting(Update::to, Update::forced)
        .containsExactly(tuple("1.31.0", true), tuple("2.0.0", true));
  }

  @Test
  void aRefusedRunStartsNoRotationAndOnlyTakesTheRequestAway() {
    Profile profile =
        profile(
            kubernetes("{version: 1.31.0}"),
            image("major", "{version: 1.0.0, kubeletVersionConstraint: '< 1.31'}"));
    Shoot shoot =
        shoot(
            pools(pool("a", "1.0.0")),
            ROTATE_ALL,
            annotated(Annotations.OPERATION, "maintain;rotate-ca-start"));

    MaintenanceDecision outcome =
        ServerForecast.outcomeOf(Maintenance.standard().decide(shoot, profile, NOW), profile);

    assertThat(outcome.patch())
        .isEqualTo(yaml(annotated(Annotations.OPERATION, "rotate-ca-start")));
    assertThat(outcome.results()).hasSize(5).allMatch(result -> result.error() != null);
    assertThat(outcome.notes()).isEmpty();
  }

  @Test
  void capabilitiesAndInPlaceUpdatesNarrowTheImages() {
    MaintenanceDecision decision =
        decide(
            shoot(
                auto(false, true),
                pools(
                    "{name: a, updateStrategy: AutoInPlaceUpdate, machine: {type: m, image: {name:"
                        + " OS, version: 1.0.0}}}")),
            "spec: {machineCapabilities: [{name: architecture, values: [amd64]}, {name: boot,"
                + " values: [bios, uefi]}], machineTypes: [{name: m, capabilities: {boot:"
                + " [uefi]}}]}",
            image(
                "major",
                """
                {version: 1.0.0, inPlaceUpdates: {supported: true}}, {version: 2.0.0, inPlaceUpdates: {supported: true, minVersionForUpdate: 1.0.0}},
                {version: 3.0.0, inPlaceUpdates: {supported: true, minVersionForUpdate: 2.0.0}}, {version: 4.0.0, capabilityFlavors: [{architecture: [amd64], boot: [bios]}]}\
                """));

    assertThat(images(decision)).containsExactly("2.0.0");
    assertThat(decision.passedOver())
        .extracting(PassedOver::version, PassedOver::rule)
        .containsExactly(
            tuple("4.0.0", "no flavor has the capabilities of the machine type m"),
            tuple("3.0.0", "cannot be reached by an in-place update from 1.0.0"));
  }

  @Test
  void aPoolNeverPassesTheControlPlane() {
    MaintenanceDecision decision =
        decide(
            shoot(pools("{name: a, kubernetes: {version: 1.29.0}}", "{name: b}")),
            kubernetes("{version: 1.30.1}, {version: 1.30.5}"));

    assertThat(decision.pools())
        .extracting(MaintenanceDecision.Pool::kubernetesVersion)
        .containsExactly("1.30.1", null);
    assertThat(decision.passedOver())
        .contains(
            new PassedOver(
                new VersionedPart("a", null),
                "1.30.5",
                "above the control plane's version 1.30.1"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "null | 1.30.2 | 2.0.0",
        "{} | 1.30.1 | 2.0.0",
        "{machineImageVersion: false} | 1.30.1 | 1.0.0"
      })
  void aManifestGetsTheServersDefaults(String autoUpdate, String kubernetes, String image) {
    MaintenanceDecision decision =
        decide(
            shoot(
                "spec: {maintenance: null}",
                "spec: {maintenance: {autoUpdate: %s}}".formatted(autoUpdate),
                pools(pool("a", "1.0.0"))),
            kubernetes("{version: 1.30.1}, {version: 1.30.2}"),
            image("null", "{version: 1.0.0}, {version: 2.0.0}"));

    assertThat(List.of(decision.kubernetesVersion(), images(decision).get(0)))
        .containsExactly(kubernetes, image);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{state: Succeeded} | gardener.cloud/operation: maintain | reconcile | 0",
        "{state: Error} | gardener.cloud/operation: 'rotate-ca-start;"
            + " maintain;rollout-workers=a;retry' | rotate-ca-start;rollout-workers=a;reconcile |"
            + " 0",
        "{state: Succeeded} | gardener.cloud/operation: rotate-ca-start,"
            + " maintenance.gardener.cloud/operation: rotate-ca-start | rotate-ca-start;reconcile |"
            + " 1",
        "{state: Failed} | maintenance.shoot.gardener.cloud/needs-retry-operation: 'T' | retry | 0",
        "{state: Failed} | gardener.cloud/operation: maintain | | 0",
        "null | | | 0"
      })
  void tellsTheGardenletWhatToDoAndKeepsWaitingOperations(
      String lastOperation, String annotations, String operation, int notes) {
    MaintenanceDecision decision =
        decide(
            shoot(
                "{metadata: {annotations: {%s}}, status: {lastOperation: %s}}"
                    .formatted(Strings.nullToEmpty(annotations), lastOperation)));

    assertThat(decision.annotations().get(Annotations.OPERATION)).isEqualTo(operation);
    assertThat(decision.annotations())
        .doesNotContainKeys(Keys.NEEDS_RETRY, Keys.DEFERRED_OPERATION)
        .containsKey(Keys.TASKS);
    assertThat(decision.notes()).hasSize(notes);
  }

  @Test
  void theSettingsChooseTheTasksAndTheIngress() {
    MaintenanceDecision decision =
        Maintenance.standard()
            .withControlPlaneRestart(false)
            .withCoreAddonRestart(true)
            .withNginxIngressDisabled(true)
            .decide(
                shoot(
                    annotated(Keys.TASKS, "own,deployDNSRecordIngress"),
                    "spec: {addons: {nginxIngress: {enabled: true}}}"),
                profile(),
                NOW);

    assertThat(decision.annotations())
        .containsEntry(
            Keys.TASKS,
            "own,deployDNSRecordIngress,deployInfrastructure,deployDNSRecordInternal,deployDNSRecordExternal,restartCoreAddons");
    assertThat(decision.patch().get("spec"))
        .isEqualTo(yaml("addons: {nginxIngress: {enabled: false}}"));
    assertThat(decision.notes())
        .singleElement()
        .asString()
        .startsWith(".spec.addons.nginxIngress was disabled.");
  }

  @Test
  void dueCredentialsRotateButNotThoseOfAFailedShoot() {
    String busy =
        "status: {credentials: {rotation: {etcdEncryptionKey: {phase: Preparing}, observability:"
            + " {lastCompletionTime: '2030-06-01T20:40:00Z'}}}}";

    assertThat(decide(shoot(ROTATE_ALL)).annotations())
        .containsEntry(
            Annotations.OPERATION,
            "reconcile;rotate-observability-credentials;rotate-etcd-encryption-key");
    assertThat(decide(shoot(ROTATE_ALL, busy)).results())
        .extracting(Result::error)
        .containsExactly("Could not start ETCD encryption key rotation");
    assertThat(decide(shoot(ROTATE_ALL, "status: {lastOperation: {state: Failed}}")).report())
        .isEmpty();
  }

  @Test
  void whatTheNewMinorRefusesIsTakenOutAndTheBindingIsOnlyNamed() {
    MaintenanceDecision decision =
        decide(
            shoot(
                "spec: {secretBindingName: account, addons: {}, kubernetes: {version: 1.33.1,"
                    + " kubelet: {featureGates: {PodDisruptionConditions: true, OfTomorrow:"
                    + " true}}}}"),
            kubernetes("{version: 1.34.0}"));

    assertThat(decision.patch().get("spec"))
        .isEqualTo(
            yaml(
                "{secretBindingName: null, credentialsBindingName: force-migrated-account,"
                    + " kubernetes: {version: 1.34.0, kubelet: {featureGates:"
                    + " {PodDisruptionConditions: null}}}}"));
    assertThat(decision.notes())
        .hasSize(2)
        .first()
        .asString()
        .startsWith(".spec.secretBindingName was migrated");
  }

  @Test
  void aMalformedVersionNamesItsObjectAndField() {
    assertThatThrownBy(() -> decide(shoot(pools(pool("a", "latest")))))
        .hasMessage(
            "Shoot garden-p/s: spec.provider.workers[0].machine.image.version: \"latest\" is not a"
                + " version such as 1.33.2");
    assertThatThrownBy(
            () -> profile(image("major", "{version: '1', kubeletVersionConstraint: soon}")))
        .hasMessageStartingWith(
            "CloudProfile p: spec.machineImages[0].versions[0]: kubeletVersionConstraint: ");
  }

  private static MaintenanceDecision decide(Shoot shoot, String... profile) {
    return Maintenance.standard().decide(shoot, profile(profile), NOW);
  }

  private static List<String> images(MaintenanceDecision decision) {
    return decision.pools().stream().map(MaintenanceDecision.Pool::imageVersion).toList();
  }
}

package dev.trowel.maintenance;

import static dev.trowel.maintenance.Samples.NOW;
import static dev.trowel.maintenance.Samples.annotated;
import static dev.trowel.maintenance.Samples.auto;
import static dev.trowel.maintenance.Samples.image;
import static dev.trowel.maintenance.Samples.kubernetes;
import static dev.trowel.maintenance.Samples.pool;
import static dev.trowel.maintenance.Samples.pools;
import static dev.trowel.maintenance.Samples.profile;
import static dev.trowel.maintenance.Samples.profileJson;
import static dev.trowel.maintenance.Samples.shoot;
import static dev.trowel.maintenance.Samples.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.Source;
import dev.trowel.core.client.Writer;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.maintenance.decision.LastMaintenance;
import dev.trowel.maintenance.decision.Maintenance;
import dev.trowel.maintenance.decision.MaintenanceDecision;
import dev.trowel.maintenance.internal.annotation.Keys;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.LocalApiServer;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class WritesTest extends Orchard {
  private static final String POOLS =
      pools(
          "{name: a, maximum: 3, ofTomorrow: {id: 9007199254740993}, machine: {type: m, new: [1],"
              + " image: {name: os, version: 0.9.0, providerConfig: {k: v}}}}",
          pool("b", "1.0.0"));

  @Test
  void aRunWritesInOrderKeepsUnknownFieldsAndTellsTheOwner() {
    Shoot shoot =
        create(
            "s",
            POOLS,
            "{metadata: {annotations: {note: keep}}, spec: {ofTomorrow: 1}, status: {ofTomorrow:"
                + " 2}}");
    start();

    LastMaintenance report = awaitReport(shoot, OperationState.SUCCEEDED);

    String kubernetes =
        "Control Plane: Updated Kubernetes version from \"1.30.1\" to \"1.31.1\". Reason:"
            + " Kubernetes version expired - force update required";
    String image =
        "Worker pool \"a\": Updated machine image \"os\" from \"0.9.0\" to \"2.0.0\". Reason:"
            + " Version does not exist in CloudProfile";
    assertThat(report.description())
        .isEqualTo("All maintenance operations successful. " + kubernetes + ", " + image);
    assertThat(requests(shoot)).containsExactly("dry run", "Processing", "spec", "Succeeded");
    assertThat(get(shoot).json().get("spec"))
        .isEqualTo(
            yaml(
                shoot
                    .json()
                    .get("spec")
                    .toString()
                    .replace("1.30.1", "1.31.1")
                    .replace("0.9.0", "2.0.0")));
    assertThat(get(shoot).annotations())
        .containsEntry("note", "keep")
        .containsEntry(Annotations.OPERATION, "reconcile")
        .containsKey(Keys.TASKS);
    assertThat(get(shoot).field(Integer.class, "status", "ofTomorrow")).contains(2);
    await()
        .untilAsserted(
            () ->
                assertThat(events(shoot))
                    .containsExactlyInAnyOrder(
                        "Normal KubernetesVersionMaintenance " + kubernetes + ".",
                        "Normal MachineImageVersionMaintenance " + image + ".",
                        "Normal MaintenanceDone [id] Completed; updated the Shoot specification"
                            + " successfully."));
  }

  @Test
  void aFailedUpdateIsReportedWhileTheOthersAreAppliedAndALongEventIsCut() {
    Shoot shoot =
        create("s", pools(pool("a", "1.0.0").replace("type: m", "type: " + "ü".repeat(600))));
    start();

    await()
        .untilAsserted(
            () ->
                assertThat(events(shoot))
                    .anyMatch(
                        event ->
                            event.startsWith(
                                "Warning MachineImageVersionMaintenance Worker pool \"a\": Machine"
                                    + " image version maintenance failed.")));
    assertThat(awaitReport(shoot, OperationState.FAILED).description()).startsWith("(1/2) ");
    assertThat(requests(shoot)).containsExactly("dry run", "Failed", "spec");
    assertThat(version(shoot)).isEqualTo("1.31.1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"dry run", "Processing", "spec", "Succeeded"})
  void anOwnersEditBetweenAnyTwoWritesIsNeverUndone(String write) {
    Shoot shoot = create("s", POOLS);
    before(
        shoot,
        write,
        () -> {
          ObjectNode edited = get(shoot).json().retain("spec");
          edited.withArray("/spec/provider/workers").add(yaml(pool("added", "1.0.0")));
          edited.withObject("/spec/provider/workers/0").put("maximum", 9);
          patch(shoot, edited.toString());
        });
    start();

    awaitReport(shoot, OperationState.SUCCEEDED);

    assertThat(get(shoot).workers())
        .extracting(
            Shoot.WorkerPool::name,
            Shoot.WorkerPool::maximum,
            pool -> pool.machine().image().version())
        .containsExactly(
            tuple("a", 9, "2.0.0"), tuple("b", 0, "1.0.0"), tuple("added", 0, "1.0.0"));
    assertThat(version(shoot)).isEqualTo("1.31.1");
    assertThat(requests(shoot)).contains("GET").doesNotContain("Failed");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spec: {seedName: null}",
        "spec: {maintenance: {timeWindow: {begin: 010000+0000, end: 020000+0000}}}",
        "spec: {cloudProfile: {name: NAME}}"
      })
  void aReportThatAnOwnersEditHasOvertakenIsTakenBack(String edit) {
    api.create(
        ResourceKind.of(CloudProfile.class),
        "",
        profileJson("metadata: {name: %s}".formatted(seed.namespace())));
    Shoot shoot = create("s");
    before(shoot, "spec", () -> patch(shoot, edit.replace("NAME", seed.namespace())));
    start();

    settle();

    assertThat(version(shoot)).isEqualTo("1.30.1");
    assertThat(requests(shoot)).contains("Processing");
    assertThat(LastMaintenance.of(get(shoot))).isEmpty();
  }

  @Test
  void aShootThatGardenerMaintainsMeanwhileTakesNoSecondStep() {
    Shoot shoot = create("s");
    before(
        shoot,
        "dry run",
        () -> {
          patch(shoot, "spec: {kubernetes: {version: 1.31.1}}");
          patch(
              Garden.SHOOTS,
              shoot.key(),
              Writer.Part.STATUS,
              yaml(
                  "status: {lastMaintenance: {state: Succeeded, triggeredTime: '%s'}}"
                      .formatted(NOW)));
        });
    start();

    settle();

    assertThat(requests(shoot)).containsExactly("dry run", "GET");
  }

  @Test
  void changedUpdateSettingsEndTheRunAndTheRetryFollowsThem() {
    Shoot shoot = create("s", auto(false, true), pools(pool("a", "1.0.0")));
    before(shoot, "spec", () -> patch(shoot, auto(false, false)));
    start();

    awaitReport(shoot, OperationState.SUCCEEDED);

    assertThat(get(shoot).workers().get(0).machine().image().version()).isEqualTo("1.0.0");
    assertThat(requests(shoot))
        .containsSubsequence(
            "Processing", "spec", "GET", "Failed", "dry run", "Processing", "spec", "Succeeded");
    assertThat(events(shoot))
        .contains(
            "Warning MaintenanceError [id] Could not update the Shoot specification: auto update"
                + " section of Shoot "
                + shoot.key()
                + " changed mid-air");
  }

  @ParameterizedTest
  @ValueSource(strings = {"dry run", "Processing", "spec", "Succeeded"})
  @Tag("slow")
  void aWriteThatFailsCostsNeitherTheNightNorASecondStep(String write) {
    Shoot shoot = create("s");
    // The request and its three repeats.
    AtomicInteger left = new AtomicInteger(4);
    seed.faults()
        .inject(
            Fault.SERVER_ERROR, labelled(shoot, write).and(request -> left.getAndDecrement() > 0));
    start();

    assertThat(awaitReport(shoot, OperationState.SUCCEEDED).failureReason()).isNull();
    settle();

    assertThat(version(shoot)).isEqualTo("1.31.1");
    assertThat(events(shoot).contains("Warning MaintenanceFailed an injected fault"))
        .isEqualTo(write.equals("spec"));
  }

  @ParameterizedTest
  @EnumSource(names = {"LOSE_RESPONSE", "STOP_AFTER"})
  void aSpecWriteWhoseAnswerIsLostIsNotTakenTwice(Fault fault) {
    Shoot shoot = create("s");
    seed.faults().injectAt(1, fault, labelled(shoot, "spec"));
    if (fault == Fault.STOP_AFTER) {
      start();
      await().until(seed.faults()::isStopped);
      seed.stop();
      seed.faults().heal();
    }

    start();

    assertThat(awaitReport(shoot, OperationState.SUCCEEDED).description())
        .contains("to \"1.31.1\"");
    settle();

    assertThat(version(shoot)).isEqualTo("1.31.1");
  }

  @Test
  void aReportThatACrashLeftUnfinishedIsFinishedAlthoughTheNextProcessSeesAnOldView() {
    Shoot shoot = create("s");
    seed.faults().rememberView(LocalApiServer.shared());
    seed.faults().injectAt(1, Fault.STOP_INTO_OLD_VIEW, labelled(shoot, "Succeeded"));
    start();
    await().until(seed.faults()::isStopped);
    seed.stop();
    seed.faults().heal();

    start();

    awaitReport(shoot, OperationState.SUCCEEDED);
    assertThat(version(shoot)).isEqualTo("1.31.1");
  }

  @Test
  void aRefusedDryRunAppliesNothingAndEndsTheNight() {
    Shoot shoot = create("s", annotated(Annotations.OPERATION, "maintain;rotate-ca-start"));
    // The server really refuses this: a label value may have no blank.
    seed.start(
        builder()
            .step(
                (target, profile, now) ->
                    Maintenance.standard()
                        .decide(target, profile, now)
                        .edited(
                            after ->
                                after
                                    .withObject("/metadata/labels")
                                    .put("a", target.name().equals("s") ? "not valid" : "valid")))
            .build());

    settle();

    LastMaintenance report = awaitReport(shoot, OperationState.FAILED);
    assertThat(report.description()).isEqualTo("Maintenance failed");
    assertThat(report.failureReason())
        .startsWith(
            "Updates to the Shoot failed to be applied: Shoot.core.gardener.cloud \"s\" is"
                + " invalid");
    assertThat(get(shoot).annotations())
        .isEqualTo(Map.of(Annotations.OPERATION, "rotate-ca-start"));
    assertThat(version(shoot)).isEqualTo("1.30.1");
    assertThat(requests(shoot)).containsOnlyOnce("dry run");
  }

  @Test
  void aRefusalOfAStalePatchCountsAsAConflict() {
    Shoot shoot = create("s");
    before(shoot, "dry run", () -> patch(shoot, "spec: {purpose: testing}"));
    seed.faults().injectAt(1, Fault.FORBIDDEN, labelled(shoot, "dry run"));
    start();

    awaitReport(shoot, OperationState.SUCCEEDED);

    assertThat(requests(shoot)).doesNotContain("Failed");
  }

  @Test
  void aStepOfOnesOwnUsesUpTheRequestAndAQuietRunClearsAnOldFailure() {
    Shoot shoot =
        create(
            "s",
            MAINTAIN,
            "status: {lastMaintenance: {state: Failed, description: d, failureReason: r,"
                + " triggeredTime: '2030-05-01T00:00:00Z'}}");

    seed.start(
        builder()
            .step(
                (target, profile, now) ->
                    MaintenanceDecision.unchanged(target, now)
                        .edited(after -> after.withObjectProperty("spec").put("purpose", "own")))
            .build());

    assertThat(awaitReport(shoot, OperationState.SUCCEEDED))
        .isEqualTo(
            new LastMaintenance(
                "Maintenance succeeded",
                Instant.parse("2030-05-01T00:00:00Z"),
                OperationState.SUCCEEDED,
                null));
    assertThat(get(shoot).field(String.class, "spec", "purpose")).contains("own");
    assertThat(get(shoot).annotations()).isEmpty();
    assertThat(requests(shoot)).containsExactly("spec", "Succeeded");
  }

  @ParameterizedTest
  @CsvSource({
    "unrelated,other,force-migrated-account,2",
    "by-hand,cloud,by-hand,1",
    "force-migrated-account,cloud,force-migrated-account,1",
    "force-migrated-account,other,,1"
  })
  @Tag("slow")
  void aSecretBindingGivesWayToAMatchingCredentialsBinding(
      String existing, String itsSecret, String chosen, long bindings) {
    Stream.of(CredentialsBindings.SecretBinding.class, CredentialsBindings.CredentialsBinding.class)
        .forEach(seed::install);
    var credentials = ResourceKind.untyped(CredentialsBindings.CredentialsBinding.class);
    api.create(
        ResourceKind.untyped(CredentialsBindings.SecretBinding.class),
        seed.namespace(),
        yaml(
            "{metadata: {name: account}, provider: {type: acme}, secretRef: {name: cloud}, quotas:"
                + " [{name: a}, {name: b}]}"));
    api.create(
        credentials,
        seed.namespace(),
        yaml(
            "{metadata: {name: %s}, credentialsRef: {apiVersion: v1, kind: Secret, name: %s, namespace: %s}, quotas: [{name: b}, {name: a}]}"
                .formatted(existing, itsSecret, seed.namespace())));
    Shoot shoot = create("s", "spec: {secretBindingName: account, kubernetes: {version: 1.33.1}}");
    start();

    String description = awaitReport(shoot, OperationState.SUCCEEDED).description();

    assertThat(get(shoot).field(String.class, "spec", "credentialsBindingName"))
        .isEqualTo(Optional.ofNullable(chosen));
    assertThat(get(shoot).field(String.class, "spec", "secretBindingName").isPresent())
        .isEqualTo(chosen == null);
    assertThat(description)
        .contains(
            chosen == null
                ? "Failed to migrate from secretBindingName to credentialsBindingName: "
                : ".spec.secretBindingName was migrated");
    assertThat(api.list(Source.all(credentials).in(seed.namespace())).count()).isEqualTo(bindings);
  }
}

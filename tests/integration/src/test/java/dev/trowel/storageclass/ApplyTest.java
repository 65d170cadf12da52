package dev.trowel.storageclass;

import static dev.trowel.storageclass.plan.ClassOutcome.BLOCKED;
import static dev.trowel.storageclass.plan.ClassOutcome.CONFLICT;
import static dev.trowel.storageclass.plan.ClassOutcome.CREATED;
import static dev.trowel.storageclass.plan.ClassOutcome.DRIFT;
import static dev.trowel.storageclass.plan.ClassOutcome.REPLACED;
import static dev.trowel.storageclass.plan.ClassOutcome.SKIPPED;
import static dev.trowel.storageclass.plan.ClassOutcome.UNCHANGED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.storageclass.internal.Classes;
import dev.trowel.storageclass.plan.ClassOutcome;
import dev.trowel.storageclass.plan.ClassResult;
import dev.trowel.storageclass.plan.ClassResult.Difference;
import dev.trowel.storageclass.plan.ImmutableField;
import dev.trowel.storageclass.plan.MigrationReport;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApplyTest extends Bench {
  @Test
  void aPlanWritesNothingAndAReplacementIsJournalledAndDoneOnce() {
    ObjectNode old = create(LIVE);
    create(LIVE, "metadata: {name: unnamed, annotations: null}");
    DesiredClasses desired =
        desired("parameters: {type: fast}", "{metadata: {name: new}, volumeBindingMode: null}");

    MigrationReport plan = STANDARD.plan(cluster(), desired);
    assertThat(writes()).isEmpty();
    assertThat(standard()).isEqualTo(old);
    assertThat(plan.classes().get(0).differences())
        .containsExactly(
            new Difference("volumeBindingMode", "Immediate", "WaitForFirstConsumer", true),
            new Difference("parameters.type", "ssd", "fast", false));

    assertThat(STANDARD.apply(cluster(), desired)).isEqualTo(plan);
    assertThat(outcomes(STANDARD.apply(cluster(), desired))).containsExactly(UNCHANGED, UNCHANGED);
    assertThat(outcomes(plan)).containsExactly(REPLACED, CREATED);
    assertThat(writes())
        .containsExactly(
            "POST journal",
            "DELETE class",
            "POST class",
            "PATCH class",
            "DELETE journal",
            "POST class");
    assertReplacedAndTidy();
  }

  @Test
  void anotherFieldReplacesOnlyIfItDrives() {
    create(LIVE);
    DesiredClasses desired =
        desired("{volumeBindingMode: null, reclaimPolicy: Retain, allowVolumeExpansion: true}");

    assertThat(STANDARD.apply(cluster(), desired).classes())
        .extracting(ClassResult::outcome, ClassResult::reason)
        .containsExactly(
            tuple(
                DRIFT,
                "it differs only in reclaimPolicy; --replace-on reclaimPolicy would replace it"));
    assertThat(writes()).isEmpty();
    assertThat(
            outcomes(
                StorageClassMigration.builder()
                    .replaceOn(ImmutableField.RECLAIM_POLICY)
                    .build()
                    .apply(cluster(), desired)))
        .containsExactly(REPLACED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "kubernetes.io/cluster-service: 'true', addonmanager.kubernetes.io/mode: EnsureExists",
        "kubernetes.io/cluster-service: 'false'"
      })
  void aClassThatTheAddonManagerLeavesAloneIsReplaced(String labels) {
    create(LIVE, "metadata: {labels: {" + labels + "}}");

    assertThat(outcomes(STANDARD.apply(cluster(), DESIRED))).containsExactly(REPLACED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{} | provisioner: kubernetes.io/azure-file | SKIPPED | skip list",
        "metadata: {annotations: {resources.gardener.cloud/origin: x}} | {} | SKIPPED |"
            + " delete-on-invalid-update",
        "metadata: {labels: {addonmanager.kubernetes.io/mode: Reconcile}} | {} | SKIPPED | addon"
            + " manager",
        "metadata: {labels: {kubernetes.io/cluster-service: 'true'}} | {} | SKIPPED | addon"
            + " manager",
        "{} | reclaimPolicy: Recycle | BLOCKED | Unsupported value: \"Recycle\"",
        "{} | allowedTopologies: [{misspelt: []}] | BLOCKED | unknown field"
      })
  void someClassesStayAsTheyAre(String live, String wanted, ClassOutcome outcome, String reason) {
    ObjectNode old = create(LIVE, live);

    ClassResult result = STANDARD.apply(cluster(), desired(wanted)).classes().get(0);

    assertThat(result.outcome()).isEqualTo(outcome);
    assertThat(result.reason()).contains(reason);
    assertThat(standard()).isEqualTo(old);
    assertThat(writes()).isEmpty();
    if (outcome == SKIPPED) {
      assertThat(
              outcomes(
                  StorageClassMigration.builder()
                      .skipProvisioners()
                      .replaceManaged(true)
                      .build()
                      .apply(cluster(), desired(wanted))))
          .containsExactly(REPLACED);
    }
  }

  @Test
  void aFinalizerOrANewerDefaultBlocks() {
    ObjectNode held = create(LIVE, "metadata: {finalizers: [example.com/hold]}");
    assertThat(outcomes(STANDARD.apply(cluster(), DESIRED))).containsExactly(BLOCKED);
    store.patchMetadata(held, Json.object().putNull("finalizers"));
    create(LIVE, "metadata: {name: newer}");

    assertThat(STANDARD.apply(cluster(), DESIRED).classes().get(0).reason())
        .contains("take over as the default class from newer");
    assertThat(
            outcomes(
                STANDARD.apply(
                    cluster(),
                    desired(
                        "metadata: {annotations: {storageclass.kubernetes.io/is-default-class:"
                            + " 'false'}}"))))
        .containsExactly(REPLACED);
  }

  @Test
  void aBoundClaimIsUntouchedAndTheOldManagerCanStillApply() {
    Consumer<String> applyAsHelm =
        manifest ->
            api.send(
                "PATCH",
                ClassStore.CLASSES.path(ObjectKey.clusterScoped("standard")) + "?fieldManager=helm",
                "application/apply-patch+yaml",
                manifest);
    applyAsHelm.accept(yaml(WANTED, LIVE, "volumeBindingMode: Immediate").toString());
    String claims = "/api/v1/namespaces/" + seed.namespace() + "/persistentvolumeclaims";
    api.send(
        "POST",
        claims,
        "application/yaml",
        "{metadata: {name: data}, spec: {storageClassName: standard, volumeName: pv, accessModes:"
            + " [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}");
    String bound =
        api.send(
            "PATCH",
            claims + "/data/status",
            "application/merge-patch+json",
            "{\"status\": {\"phase\": \"Bound\"}}");

    assertThat(outcomes(STANDARD.apply(cluster(), DESIRED))).containsExactly(REPLACED);

    assertThat(api.send("GET", claims + "/data", "application/json", null)).isEqualTo(bound);
    applyAsHelm.accept(yaml(WANTED, LIVE, "metadata: {labels: {team: b}}").toString());
    assertThat(standard().at("/metadata/labels/team").asText()).isEqualTo("b");
  }

  @Test
  void withoutAManifestOnlyTheModeChanges() {
    ObjectNode old =
        create(
            LIVE,
            "{mountOptions: [hard], metadata: {ownerReferences: [{apiVersion: v1, kind: Namespace,"
                + " name: owner, uid: u}]}}");
    create("{metadata: {name: files}, provisioner: kubernetes.io/azure-file}");
    create("{metadata: {name: other}, provisioner: disk}");

    assertThat(
            outcomes(
                STANDARD.apply(
                    cluster(), DesiredClasses.rebindingLabelled("WaitForFirstConsumer", "team=a"))))
        .containsExactly(REPLACED);
    assertThat(Classes.creatable(standard()))
        .isEqualTo(Classes.creatable(old).put("volumeBindingMode", "WaitForFirstConsumer"));
    assertThat(
            outcomes(
                STANDARD.apply(
                    cluster(), DesiredClasses.rebinding("Immediate", List.of("absent", "other")))))
        .containsExactly(BLOCKED, UNCHANGED);
    assertThat(
            outcomes(STANDARD.plan(cluster(), DesiredClasses.rebindingAll("WaitForFirstConsumer"))))
        .containsExactly(SKIPPED, REPLACED, UNCHANGED);
  }

  @ParameterizedTest
  @CsvSource({"WaitForFirstConsumer,REPLACED", "Immediate,CONFLICT"})
  void aClassThatSomeoneElseCreatedInTheGapIsNotDeletedAgain(String mode, ClassOutcome outcome) {
    create(LIVE);

    assertThat(
            outcomes(
                STANDARD.apply(
                    before("POST class", () -> create(WANTED, "volumeBindingMode: " + mode)),
                    DESIRED)))
        .containsExactly(outcome);

    assertThat(writes()).containsOnlyOnce("DELETE class");
    assertThat(Classes.isDefault(standard())).isTrue();
    assertThat(store.journals()).isEmpty();
  }

  @Test
  void aLabelThatIsAddedJustBeforeTheDeleteIsCarriedOver() {
    create(LIVE);

    assertThat(
            outcomes(
                STANDARD.apply(
                    before(
                        "DELETE class",
                        () -> store.patchMetadata(standard(), yaml("labels: {late: x}"))),
                    DESIRED)))
        .containsExactly(REPLACED);

    assertThat(standard().at("/metadata/labels")).isEqualTo(yaml("{team: a, late: x}"));
  }

  @Test
  void aClassThatNeverHoldsStillIsAConflict() {
    create(LIVE);

    seed.faults()
        .beforeRequest(
            request -> {
              if (labelled("DELETE class").test(request)) {
                store.patchMetadata(
                    standard(), yaml("labels: {round: r%d}".formatted(writes().size())));
              }
            });

    MigrationReport report = STANDARD.apply(cluster(), DESIRED);

    assertThat(outcomes(report)).containsExactly(CONFLICT);
    assertThat(store.journals()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "LOSE_REQUEST,TRY_LATER",
    "TOO_MANY_REQUESTS,TRY_LATER",
    "UNAVAILABLE,TRY_LATER",
    "UNAUTHORIZED,ERROR",
    "FORBIDDEN,ERROR"
  })
  void anUnreachableClusterIsAResultAndNoException(Fault fault, MigrationReport.Status status) {
    seed.faults().inject(fault, request -> true);

    MigrationReport report = STANDARD.apply(cluster(), DESIRED);

    assertThat(report.status()).isEqualTo(status);
    assertThat(report.failed()).isEqualTo(status == MigrationReport.Status.ERROR);
  }

  @Test
  void aConnectorCanSayLaterAndIsNotAskedForAClusterThatIsBeingDeleted() {
    TargetCluster waiting =
        TargetCluster.connectedBy(
            () -> {
              throw ExtensionException.requeueAfter(Duration.ofSeconds(1));
            });

    assertThat(STANDARD.apply(waiting, DESIRED).status())
        .isEqualTo(MigrationReport.Status.TRY_LATER);
    assertThat(
            STANDARD
                .apply(
                    waiting.representedBy(
                        new ConfigMapBuilder()
                            .withNewMetadata()
                            .withDeletionTimestamp("2026-01-01T00:00:00Z")
                            .endMetadata()
                            .build()),
                    DESIRED)
                .status())
        .isEqualTo(MigrationReport.Status.SKIPPED);
  }

  @Test
  void aReaderGetsAPlanThatIsMarkedAsNotValidated() {
    create(LIVE);
    api.send(
        "POST",
        "/api/v1/namespaces/" + seed.namespace() + "/serviceaccounts",
        "application/yaml",
        "metadata: {name: reader}");
    api.send(
        "POST",
        "/apis/rbac.authorization.k8s.io/v1/clusterroles",
        "application/yaml",
        "{metadata: {name: reader}, rules: [{apiGroups: [storage.k8s.io], resources:"
            + " [storageclasses], verbs: [list]}]}");
    api.send(
        "POST",
        "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings",
        "application/yaml",
        "{metadata: {name: reader}, roleRef: {kind: ClusterRole, name: reader}, subjects: [{kind: ServiceAccount, name: reader, namespace: %s}]}"
            .formatted(seed.namespace()));
    Config config =
        Config.fromKubeconfig(
            LocalApiServer.shared().kubeconfigFor(seed.namespace(), "reader").toFile());
    TargetCluster reader =
        TargetCluster.connectedBy(() -> new KubernetesClientBuilder().withConfig(config).build());

    MigrationReport plan =
        await()
            .until(
                () -> STANDARD.plan(reader, DESIRED),
                report -> report.status() == MigrationReport.Status.DONE);

    assertThat(outcomes(plan)).containsExactly(REPLACED);
    assertThat(plan.classes().get(0).reason()).contains("not validated");
    assertThat(STANDARD.apply(reader, DESIRED).status()).isEqualTo(MigrationReport.Status.ERROR);
  }
}

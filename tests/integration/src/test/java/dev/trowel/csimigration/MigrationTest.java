package dev.trowel.csimigration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MigrationTest extends TwoClusters {
  @ParameterizedTest
  @ValueSource(strings = {"v1.17.9", ""})
  void itWaitsForTheLastOldKubeletAndThenDeletesOnlyTheLegacyClasses(String kubelet) {
    createNode("new", "v1.18.2-gke.1");
    createNode("old", kubelet);
    seed.updateShoot("spec: {ofTomorrow: [1]}");
    start();
    settle();
    assertThat(classes()).hasSize(3);
    assertThat(marks()).isEmpty();

    shootApi.send(
        "PATCH",
        "/api/v1/nodes/old/status",
        "application/merge-patch+json",
        "{\"status\": {\"nodeInfo\": {\"kubeletVersion\": \"v1.18.0\"}}}");
    nudge();

    awaitFinished();
    settle();
    assertThat(classes()).containsExactly("gp2", "own");
    assertThat(patched())
        .containsExactly(
            "cluster", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "cluster");
    assertThat(
            seedApi
                .get(Cluster.class, ObjectKey.clusterScoped(seed.namespace()))
                .orElseThrow()
                .field(JsonNode.class, "spec", "shoot", "spec", "ofTomorrow"))
        .isPresent();
  }

  @Test
  void theEmptyPatchesCallAWebhookThatAlreadySeesTheMark(@TempDir Path directory) throws Exception {
    List<String> seen = new CopyOnWriteArrayList<>();
    String configuration = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations";
    try (LoopbackHttps webhook =
        new LoopbackHttps(
            directory,
            exchange -> {
              try (exchange) {
                JsonNode request =
                    Json.read(
                            new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                            JsonNode.class)
                        .get("request");
                boolean complete =
                    CsiConditions.of(
                            seedApi
                                .get(Cluster.class, ObjectKey.clusterScoped(seed.namespace()))
                                .orElseThrow(),
                            "1.18")
                        .migrationComplete();
                seen.add(request.get("name").asText());
                ObjectNode review =
                    Json.object()
                        .put("apiVersion", "admission.k8s.io/v1")
                        .put("kind", "AdmissionReview");
                review
                    .putObject("response")
                    .put("uid", request.get("uid").asText())
                    .put("allowed", true)
                    .put("patchType", "JSONPatch")
                    .put(
                        "patch",
                        (complete
                                ? "[{\"op\": \"add\", \"path\":"
                                    + " \"/spec/template/spec/containers/0/args\", \"value\":"
                                    + " [\"--csi-only\"]}]"
                                : "[]")
                            .getBytes(UTF_8));
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(Json.text(review).getBytes(UTF_8));
              }
            })) {
      seedApi.send(
          "POST",
          configuration,
          "application/yaml",
          """
          {metadata: {name: csi}, webhooks: [{name: csi.example.com, clientConfig: %s, sideEffects: None, admissionReviewVersions: [v1],
            namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}, rules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [UPDATE]}]}]}
          """
              .formatted(webhook.clientConfig(), seed.namespace()));
      await()
          .until(
              () -> {
                seedApi.send(
                    "PATCH",
                    "/apis/apps/v1/namespaces/" + seed.namespace() + "/deployments/kube-scheduler",
                    "application/merge-patch+json",
                    "{}");
                return !seen.isEmpty();
              });
      seen.clear();

      start();

      awaitFinished();
      assertThat(seen).isEqualTo(COMPONENTS);
      assertThat(seed.client().apps().deployments().inNamespace(seed.namespace()).list().getItems())
          .hasSize(3)
          .allSatisfy(
              deployment ->
                  assertThat(
                          deployment
                              .getSpec()
                              .getTemplate()
                              .getSpec()
                              .getContainers()
                              .get(0)
                              .getArgs())
                      .containsExactly("--csi-only"));
    } finally {
      seedApi.send("DELETE", configuration + "/csi", "application/json", null);
    }
  }

  @Test
  void aNewShootIsMarkedInOneWriteAndNeverContacted() {
    deleteControlPlane();

    start();

    awaitFinished();
    assertThat(patched()).containsExactly("cluster");
    assertThat(seed.requests()).noneMatch(request -> request.path().contains("/secrets/"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spec: {provider: {type: other}}",
        "spec: {kubernetes: {version: 1.17.9}}",
        "status: {lastOperation: {state: Failed}}",
        "spec: {hibernation: {enabled: true}}",
        "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}",
        "spec: {provider: {workers: [{name: empty, maximum: 0, kubernetes: {version: 1.17.9}}]}}",
        "metadata: {annotations:"
            + " {alpha.csimigration.shoot.extensions.gardener.cloud/kubernetes-version: '1.19'}}",
        "metadata: {labels: {filtered: out}}"
      })
  void someShootsAreLeftAsTheyAre(String patch) {
    seed.updateShoot(patch);

    seed.start(
        builder()
            .filter(cluster -> !cluster.shoot().orElseThrow().labels().containsKey("filtered"))
            .build());
    settle();

    assertThat(patched()).isEmpty();
    assertThat(classes()).hasSize(3);
  }

  @Test
  void aShootThatArrivesFromAnotherSeedIsNotTakenForNew() {
    deleteControlPlane();
    seed.updateShoot("status: {lastOperation: {type: Restore}}");

    start();
    settle();

    assertThat(marks()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{spec: {kubernetes: {version: 1.19.0}}} | has passed the migration version",
        "{apiVersion: null, kind: null, metadata: null, spec: null, status: null} | it has no"
            + " Shoot",
        "{spec: {provider: 7}} | spec.shoot.spec.provider: must be an object",
        "{metadata: {annotations:"
            + " {alpha.csimigration.shoot.extensions.gardener.cloud/kubernetes-version: soon}}} |"
            + " \"soon\" is not a version"
      })
  void whatIsLeftUnmigratedIsLoggedOnce(String shoot, String message) {
    seed.updateCluster("spec: {shoot: %s}".formatted(shoot));
    start();
    settle();

    nudge();
    settle();

    assertThat(logs)
        .filteredOn(line -> line.contains(seed.namespace()))
        .singleElement()
        .asString()
        .contains(message);
    assertThat(marks()).isEmpty();
  }

  @Test
  void allThreeAreTriedAndAMissingOneKeepsItUnfinished() {
    seed.client()
        .apps()
        .deployments()
        .inNamespace(seed.namespace())
        .withName("kube-apiserver")
        .delete();
    start();
    await()
        .untilAsserted(
            () ->
                assertThat(logs)
                    .anyMatch(line -> line.contains("/kube-apiserver could not be patched")));
    assertThat(patched()).containsSequence(COMPONENTS);
    assertThat(marks()).containsExactly(CsiConditions.NEEDS_COMPLETE);

    createDeployment("kube-apiserver");

    awaitFinished();
  }

  @Test
  void aMarkNeverLandsOnARecreatedCluster() {
    seed.faults()
        .beforeNext(
            ApiRequest::isWrite,
            () -> {
              seed.deleteCluster();
              seed.updateCluster("{}");
            });
    start();
    settle();

    assertThat(patched()).contains("cluster");
    assertThat(marks()).isEmpty();
  }

  @Test
  @Tag("slow")
  void theControlPlaneIsNotToldWhileOurOwnViewLacksTheMark() {
    seed.faults().inject(Fault.FREEZE_WATCHES, ApiRequest::isWatch);

    start();

    await().until(() -> patched().size() >= 2);
    assertThat(patched()).containsOnly("cluster");
  }

  @Test
  void aMissingCrdIsNotTakenForAMissingControlPlane() {
    assertThatThrownBy(
            () ->
                shootApi.exists(
                    ResourceKind.untyped(Migrator.ControlPlane.class),
                    new ObjectKey("default", "a")))
        .hasMessageContaining("404");
    assertThat(
            seedApi.exists(
                ResourceKind.untyped(Migrator.ControlPlane.class), new ObjectKey("default", "a")))
        .isFalse();
  }
}

package dev.trowel.healthcheck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.internal.shared.controller.ServesExtensions;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.kinds.Extension;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@WithSeed
class HealthCheckTest {
  private static final String TYPE = ConditionTypes.CONTROL_PLANE_HEALTHY;
  private static final String WORKLOAD =
      """
      {metadata: {name: app}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}},
       spec: {containers: [{name: c, image: i}]}}}}\
      """;

  @Group("resources.gardener.cloud")
  @Version("v1alpha1")
  abstract static class ManagedResource implements HasMetadata, Namespaced {}

  /** Its CRD keeps the unknown fields that Gardener's own would drop. */
  @Group(ExtensionResource.GROUP)
  @Version(ExtensionResource.VERSION)
  static final class Gizmo extends ExtensionResource<JsonNode, JsonNode> implements Namespaced {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    Gizmo(RawJson json) {
      super(json, JsonNode.class, JsonNode.class);
    }
  }

  private final AtomicInteger runs = new AtomicInteger();
  private TestSeed seed;
  private ApiClient api;
  private Extension extension;

  @BeforeEach
  void createAnObject(TestSeed given) {
    seed = given;
    api = ApiClient.of(seed.client());
    extension = seed.create(Extension.class, "type: acme");
  }

  @Test
  @Tag("slow")
  void itWritesOnlyItsConditionsAndOnlyWhenTheyChange() {
    Gizmo gizmo = seed.create(Gizmo.class, "type: acme");
    seed.patchStatus(
        gizmo,
        "conditions: [{type: Theirs, status: 'True', future: 1}, {type: Old, status: 'False'}]");
    seed.updateShoot("status: {lastOperation: {state: Failed}}");

    seed.start(
        HealthCheckController.builder(Gizmo.class, "acme")
            .check(TYPE, counting())
            .syncPeriod(Duration.ofMillis(200))
            .removeCondition("Old")
            .build());

    await().until(() -> runs.get() > 3);
    Gizmo checked = seed.get(gizmo);
    assertThat(checked.conditions())
        .extracting(Condition::type, Condition::status)
        .containsExactly(tuple("Theirs", ConditionStatus.TRUE), tuple(TYPE, ConditionStatus.TRUE));
    assertThat(checked.json().at("/status/conditions/0/future").asInt()).isEqualTo(1);
    assertThat(checked.json().path("status")).hasSize(1);
    assertThat(seed.requests()).filteredOn(ApiRequest::isWrite).hasSize(1);
  }

  @Test
  void aNewGenerationAndAChangeOfTheClusterEachStartARun() {
    seed.start(builder(counting()).build());
    awaitCondition("True All health checks successful");

    int before = runs.get();
    seed.patch(extension, "spec: {providerConfig: {a: b}}");
    await().until(() -> runs.get() > before);

    seed.updateShoot("spec: {hibernation: {enabled: true}}");
    awaitCondition("True Shoot is hibernated");
    seed.deleteCluster();
    awaitCondition(
        "Unknown unable to execute any health check: Cluster "
            + seed.namespace()
            + " does not exist");
  }

  @ParameterizedTest
  @ValueSource(strings = {"deleting", "asked to migrate", "migrated", "another type"})
  @Tag("slow")
  void itLeavesAloneWhatIsLeavingOrNotItsOwn(String state) {
    switch (state) {
      case "deleting" -> {
        seed.patch(extension, "metadata: {finalizers: [example.com/hold]}");
        seed.delete(extension);
      }
      case "asked to migrate" -> seed.requestOperation(extension, "migrate");
      case "migrated" ->
          seed.patchStatus(
              extension,
              "lastOperation: {type: Migrate, state: Succeeded, progress: 100, description: Moved,"
                  + " lastUpdateTime: '2026-01-01T00:00:00Z'}");
      default -> seed.patch(extension, "spec: {type: other}");
    }
    seed.anotherShoot().create(Extension.class, "type: acme");

    seed.start(often(counting()).build());

    await().until(() -> runs.get() > 3);
    assertThat(seed.get(extension).conditions()).isEmpty();
  }

  @Test
  void anObjectOfTheSeedNeedsNoCluster() {
    seed.deleteCluster();
    seed.patch(extension, "spec: {class: seed}");

    seed.start(builder(counting()).extensionClasses(ExtensionClass.SEED).build());

    awaitCondition("True All health checks successful");
  }

  @Test
  void theRunnerCanChooseOtherClasses() {
    seed.patch(extension, "spec: {class: seed}");
    ServesExtensions controller = (ServesExtensions) builder(counting()).build();

    seed.start(controller.withClasses(Set.of(ExtensionClass.SEED)));

    awaitCondition("True All health checks successful");
  }

  @Test
  void aCheckThatHangsIsReportedWithinAGivenTimeLimit() {
    HealthCheck<Extension> hangs =
        (object, around) -> {
          new CountDownLatch(1).await();
          return Health.healthy();
        };

    seed.start(
        builder(hangs).timeLimit(Duration.ofSeconds(1)).syncPeriod(Duration.ofHours(2)).build());

    awaitCondition("Unknown failed to execute 1 health check: no result within 500ms.");
  }

  @Test
  void checksRunAtOnceAndOneThatHangsOrThrowsCostsNoOtherAndLeaksNoSecret() {
    seed.setCredentials(Map.of("key", "hunter22"));
    CountDownLatch met = new CountDownLatch(1);
    HealthCheck<Extension> waits =
        (object, around) -> {
          met.await();
          return Health.unhealthy("over quota");
        };

    seed.start(
        builder(waits.withCodes(KnownCodes.none().with(ErrorCode.INFRA_QUOTA_EXCEEDED, "quota")))
            .check(TYPE, this.<Extension>counting().onlyIf((object, around) -> false))
            .check(
                "Other",
                (object, around) -> {
                  met.countDown();
                  var credentials = new ObjectKey(seed.namespace(), "cloudprovider");
                  String key = around.readSecret(credentials).orElseThrow().text("key");
                  throw new IOException("the key " + key + " is wrong");
                })
            .check(
                "Other",
                (object, around) -> {
                  new CountDownLatch(1).await();
                  return Health.healthy();
                })
            .syncPeriod(Duration.ofSeconds(1))
            .build());

    awaitCondition("False over quota.");
    List<Condition> conditions = seed.get(extension).conditions();
    assertThat(conditions.get(0).codes()).containsExactly(ErrorCode.INFRA_QUOTA_EXCEEDED);
    assertThat(conditions.get(1).message())
        .isEqualTo(
            "failed to execute 2 health checks: 1) the key [redacted] is wrong. 2) no result within"
                + " 1s.");
    assertThat(runs).hasValue(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Deployment", "StatefulSet", "DaemonSet"})
  @Tag("slow")
  void aWorkloadIsHealthyWhileItRollsOutAndUnhealthyWhenItIsMissingOrFails(String kind)
      throws IOException {
    String secret =
        Json.text(
            Map.of(
                "metadata",
                Map.of("name", "gardener"),
                "stringData",
                Map.of("kubeconfig", Files.readString(LocalApiServer.shared().kubeconfig()))));
    api.send(
        "POST", ResourceKind.of(Secret.class).path(seed.namespace()), "application/json", secret);
    HealthCheck<Extension> check =
        switch (kind) {
          case "Deployment" -> HealthChecks.inSeed().deployment("app");
          case "StatefulSet" -> HealthChecks.inSeed().statefulSet("app");
          default -> HealthChecks.inShoot(seed.namespace()).daemonSet("app");
        };
    String path =
        "/apis/apps/v1/namespaces/" + seed.namespace() + "/" + kind.toLowerCase(Locale.ROOT) + "s";
    String name = kind + " " + seed.namespace() + "/app";
    seed.start(often(check).syncPeriod(Duration.ofMillis(300)).build());
    awaitCondition("False " + name + " does not exist.");

    api.send("POST", path, "application/yaml", WORKLOAD);
    setStatus(
        path + "/app",
        "'observedGeneration':1,"
            + switch (kind) {
              case "Deployment" -> "'conditions':[{'type':'Available','status':'True'}]";
              case "StatefulSet" -> "'replicas':1,'readyReplicas':1";
              default ->
                  "'desiredNumberScheduled':3,'currentNumberScheduled':3,'numberUnavailable':1";
            });
    awaitCondition("True All health checks successful");

    setStatus(path + "/app", "'observedGeneration':0");
    awaitCondition("Progressing " + name + " has not been observed by its controller.");

    setStatus(
        path + "/app",
        "'observedGeneration':1,"
            + switch (kind) {
              case "Deployment" ->
                  "'conditions':[{'type':'Available','status':'True'},{'type':'Progressing','status':'False'}]";
              case "StatefulSet" -> "'readyReplicas':0";
              default -> "'numberUnavailable':2";
            });
    awaitCondition(
        "False "
            + name
            + switch (kind) {
              case "Deployment" -> " has the condition Progressing=False.";
              case "StatefulSet" -> " has 0 of 1 replicas ready.";
              default -> " has 2 of 3 pods unavailable, and may have 1.";
            });
  }

  @Test
  void aManagedResourceMustBeAppliedAndHealthy() {
    seed.install(ManagedResource.class);
    String path =
        ResourceKind.untyped(ManagedResource.class)
            .path(
                api.create(
                        ResourceKind.untyped(ManagedResource.class),
                        seed.namespace(),
                        Json.read(
                            "{\"metadata\": {\"name\": \"app\"}, \"spec\": {\"secretRefs\": []}}",
                            ObjectNode.class))
                    .key());
    String status =
        """
        'observedGeneration': 1, 'conditions': [
          {'type': 'ResourcesApplied', 'status': 'True', 'reason': 'Applied', 'message': 'applied',
           'lastUpdateTime': '2026-01-01T00:00:00Z', 'lastTransitionTime': '2026-01-01T00:00:00Z'},
          {'type': 'ResourcesHealthy', 'status': '%s', 'reason': 'Checked', 'message': 'a pod crashes',
           'lastUpdateTime': '2026-01-01T00:00:00Z', 'lastTransitionTime': '2026-01-01T00:00:00Z'}]
        """;
    String name = "ManagedResource " + seed.namespace() + "/app";
    seed.start(
        often(HealthChecks.inSeed().managedResource("app"))
            .syncPeriod(Duration.ofMillis(300))
            .build());
    awaitCondition("Progressing " + name + " has not been observed by its controller.");

    setStatus(path, status.replace("%s", "False"));
    awaitCondition(
        "False condition ResourcesHealthy of managed resource %s/app is False: a pod crashes."
            .formatted(seed.namespace()));

    setStatus(path, status.replace("%s", "True"));
    awaitCondition("True All health checks successful");
  }

  private void setStatus(String path, String fields) {
    api.send(
        "PATCH",
        path + "/status",
        "application/merge-patch+json",
        ("{'status':{" + fields + "}}").replace('\'', '"'));
  }

  private <R extends ExtensionResource<?, ?>> HealthCheck<R> counting() {
    return (object, around) -> {
      runs.incrementAndGet();
      return Health.healthy();
    };
  }

  private static HealthCheckController.Builder<Extension> builder(HealthCheck<Extension> check) {
    return HealthCheckController.builder(Extension.class, "acme")
        .check(TYPE, check)
        .syncPeriod(Duration.ofHours(1));
  }

  private static HealthCheckController.Builder<Extension> often(HealthCheck<Extension> check) {
    return builder(check).syncPeriod(Duration.ofMillis(200));
  }

  private void awaitCondition(String expected) {
    seed.await(
        extension,
        "report " + expected,
        now ->
            now.conditions().stream()
                .anyMatch(
                    it ->
                        it.type().equals(TYPE)
                            && (it.status() + " " + it.message()).equals(expected)));
  }
}

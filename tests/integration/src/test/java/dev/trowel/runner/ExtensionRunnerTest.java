package dev.trowel.runner;

import static dev.trowel.testkit.internal.ChildJvm.freePort;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import dev.trowel.testkit.internal.ChildJvm;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@WithSeed
class ExtensionRunnerTest {
  private static final String LEAST_RULES =
      """
      [{apiGroups: [extensions.gardener.cloud], resources: [infrastructures], verbs: [get, list, watch, patch]},
       {apiGroups: [extensions.gardener.cloud], resources: [infrastructures/status], verbs: [%s]},
       {apiGroups: [extensions.gardener.cloud, ""], resources: [clusters, namespaces], verbs: [list, watch]},
       {apiGroups: [extensions.gardener.cloud, ""], resources: [clusters, dnsrecords, secrets], verbs: [get]},
       {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create, get, patch]}]
      """;

  @TempDir Path directory;
  private TestSeed seed;

  @BeforeEach
  void installCrds(TestSeed given) {
    Awaitility.setDefaultTimeout(Duration.ofSeconds(60));
    seed = given;
    seed.install(Infrastructure.class);
  }

  @Test
  void withTheLeastPermissionsItLeadsBeatsServesReportsAndShutsDown() throws Exception {
    int health = freePort();
    int metrics = freePort();
    seed.setCredentials(Map.of("key", "hunter22"));
    Gardenlet blocked = seed.anotherShoot();
    Gardenlet sound = seed.anotherShoot();
    sound.setTimeout(Duration.ofMinutes(2)); // Its wait includes the start of a JVM.
    try (ChildJvm provider =
        start(
            "--kubeconfig",
            kubeconfigWith(LEAST_RULES.formatted("patch")),
            "--leader-election=true",
            "--leader-election-namespace",
            seed.namespace(),
            "--health-bind-address=127.0.0.1:" + health,
            "--metrics-bind-address=127.0.0.1:" + metrics,
            "--heartbeat-renew-interval-seconds=1",
            "--type=other",
            "--infrastructure-max-concurrent-reconciles=3",
            "--disable-controllers=",
            "--disable-webhooks=",
            "--webhook-config-mode=service",
            "--gardener-version=v1.150.0")) {
      sound.awaitSucceeded(sound.create(Infrastructure.class, "type: other"), OperationType.CREATE);
      seed.awaitError(seed.create(Infrastructure.class, "{type: other, region: fails}"));
      Infrastructure running =
          blocked.await(
              blocked.create(Infrastructure.class, "{type: other, region: blocks}"),
              "start",
              now -> !now.finalizers().isEmpty());

      assertThat(List.of(get(health, "/healthz"), get(health, "/readyz"))).containsOnly("ok");
      await()
          .untilAsserted(
              () ->
                  assertThat(get(metrics, "/metrics"))
                      .doesNotContain(seed.shootName())
                      .contains(
                          "controller_runtime_reconcile_total{controller=\"infrastructure\",result=\"success\"}",
                          "controller_runtime_reconcile_total{controller=\"infrastructure\",result=\"requeue\"}"
                              + " 0",
                          "controller_runtime_reconcile_timeouts_total{controller=\"infrastructure\"}"
                              + " 0",
                          "controller_runtime_max_concurrent_reconciles{controller=\"infrastructure\"}"
                              + " 3",
                          "controller_runtime_active_workers{controller=\"infrastructure\"} 1",
                          "controller_runtime_reconcile_time_seconds_bucket{",
                          "workqueue_depth{controller=\"infrastructure\",name=\"infrastructure\"}",
                          "workqueue_adds_total{",
                          "workqueue_retries_total{",
                          "workqueue_queue_duration_seconds_bucket{",
                          "workqueue_work_duration_seconds_bucket{",
                          "workqueue_unfinished_work_seconds{",
                          "workqueue_longest_running_processor_seconds{",
                          "rest_client_requests_total{code=\"200\",host=\"127.0.0.1:",
                          "leader_election_master_status{name=\"provider-sample-leader-election\"}"
                              + " 1")
                      .containsPattern(
                          "controller_runtime_reconcile_errors_total\\{controller=\"infrastructure\"}"
                              + " [1-9]"));
      Lease beat = lease("gardener-extension-heartbeat");
      assertThat(beat.getSpec())
          .extracting("holderIdentity", "leaseDurationSeconds")
          .containsExactly("provider-sample", 1);
      await()
          .until(
              () ->
                  lease("gardener-extension-heartbeat")
                      .getSpec()
                      .getRenewTime()
                      .isAfter(beat.getSpec().getRenewTime()));

      assertThat(lease("provider-sample-leader-election").getSpec().getHolderIdentity())
          .matches(".+_[0-9a-f-]{36}");

      provider.terminate();

      assertThat(provider.awaitExit()).isZero();
      assertThat(blocked.get(running).lastOperation().orElseThrow().state())
          .isEqualTo(OperationState.PROCESSING);
      assertThat(lease("provider-sample-leader-election").getSpec().getHolderIdentity())
          .isNullOrEmpty();
      assertThat(provider.lines()).noneMatch(line -> line.contains("hunter22"));
      List<JsonNode> logs =
          provider.lines().stream().map(line -> Json.read(line, JsonNode.class)).toList();
      assertThat(logs)
          .allSatisfy(
              line ->
                  assertThat(line.fieldNames())
                      .toIterable()
                      .contains("level", "ts", "logger", "msg"));
      assertThat(logs)
          .filteredOn(line -> line.get("level").asText().equals("error"))
          .isNotEmpty()
          .allSatisfy(
              line -> {
                assertThat(line.get("namespace").asText()).isEqualTo(seed.namespace());
                assertThat(line.fieldNames())
                    .toIterable()
                    .contains("controller", "name", "reconcileID", "stacktrace");
              });
    }
  }

  @Test
  @Tag("slow")
  void flagsOverruleTheBuilderAndALostLeaseEndsTheProcess() throws Exception {
    try (ChildJvm provider =
        start(
            "--leader-election",
            "--leader-election-namespace",
            seed.namespace(),
            "--leader-election-id=own",
            "--extension-classes=seed,garden",
            "--ignore-operation-annotation=true",
            "--controllers=infrastructure",
            "--log-format=text")) {
      Infrastructure infrastructure =
          seed.awaitSucceeded(
              seed.create(Infrastructure.class, "{type: sample, class: seed}"),
              OperationType.CREATE);
      seed.updateSpec(infrastructure, "providerConfig: {a: b}");
      seed.awaitSucceeded(infrastructure, OperationType.RECONCILE);
      assertThat(lease("gardener-extension-heartbeat")).isNull();

      ApiClient.of(seed.client())
          .send(
              "PATCH",
              ResourceKind.of(Lease.class).path(new ObjectKey(seed.namespace(), "own")),
              "application/merge-patch+json",
              "{\"spec\": {\"holderIdentity\": \"another\"}}");

      assertThat(provider.awaitExit()).isEqualTo(1);
      assertThat(provider.lines())
          .anyMatch(line -> line.matches("\\S+\tERROR\t\\S+\tThe Lease is lost.*"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--no-such-flag | Unknown option: '--no-such-flag'",
        "--log-level=loud | --log-level",
        "--kubeconfig=absent.yaml | --kubeconfig absent.yaml: it is not a readable file",
        "--kubeconfig= | no cluster is configured",
        "--controllers=wroker | no controller \"wroker\"; the known ones are infrastructure,"
            + " heartbeat",
        "--leader-election=true | leader election needs a namespace",
        "--infrastructure-max-concurrent-reconciles=0 | must be positive",
        "--heartbeat-renew-interval-seconds=0 | must be positive",
        "--health-bind-address=8081 | expected host:port"
      })
  @Tag("slow")
  void aWrongFlagGetsOneLine(String flag, String message) throws Exception {
    assertFailsWith(2, message, flag);
  }

  @Test
  @Tag("slow")
  void aMissingPermissionGetsOneLine() throws Exception {
    assertFailsWith(
        1,
        ": patch on infrastructures.extensions.gardener.cloud/status",
        "--kubeconfig",
        kubeconfigWith(LEAST_RULES.formatted("get")));
  }

  @Test
  @Tag("slow")
  void aMissingCrdGetsOneLine() throws Exception {
    try (LocalApiServer empty = LocalApiServer.start()) {
      assertFailsWith(
          1,
          ": infrastructures.extensions.gardener.cloud, clusters.extensions.gardener.cloud",
          "--kubeconfig",
          empty.kubeconfig().toString());
    }
  }

  @Test
  @Tag("slow")
  void anUnreachableServerGetsOneLine() throws Exception {
    assertFailsWith(1, "cannot use the API server", "--master=https://127.0.0.1:" + freePort());
  }

  @Test
  @Tag("slow")
  void theHelpListsTheFlagsOfTheControllersAndTheProvider() throws Exception {
    try (ChildJvm provider = start("--help")) {
      assertThat(provider.awaitExit()).isZero();
      assertThat(String.join("\n", provider.lines()))
          .contains(
              "--infrastructure-max-concurrent-reconciles", "--type", "100% of it", "--kubeconfig");
    }
  }

  private void assertFailsWith(int exitCode, String message, String... flags) throws Exception {
    try (ChildJvm provider = start(flags)) {
      assertThat(provider.awaitExit()).as("%s", provider.lines()).isEqualTo(exitCode);
      assertThat(provider.lines())
          .singleElement()
          .asString()
          .startsWith("provider-sample: ")
          .contains(message);
    }
  }

  @Test
  @Tag("slow")
  void aBadGardenKubeconfigFailsOnlyWhoAsksAndOnlyUntilItIsMended() throws Exception {
    Path garden = Files.writeString(directory.resolve("garden"), "clusters: [");
    Gardenlet other = seed.anotherShoot();
    try (ChildJvm unused =
        SampleProvider.start(
            directory,
            Map.of("GARDEN_KUBECONFIG", garden.toString()),
            "--type=asking",
            "--gardener-version=v1.133.1")) {
      other.awaitSucceeded(
          other.create(Infrastructure.class, "type: asking"), OperationType.CREATE);
      Infrastructure asking = seed.create(Infrastructure.class, "{type: asking, region: garden}");
      assertThat(seed.awaitError(asking).description()).contains("GARDEN_KUBECONFIG=" + garden);

      Files.write(garden, Files.readAllBytes(LocalApiServer.shared().kubeconfig()));

      assertThat(seed.awaitSucceeded(asking, OperationType.CREATE).json().at("/status/state"))
          .hasToString("{\"garden\":\"1\",\"version\":\"v1.133.1\"}");
    }
  }

  private ChildJvm start(String... flags) throws IOException {
    return SampleProvider.start(directory, flags);
  }

  private String kubeconfigWith(String rules) {
    seed.client()
        .resourceList(
            """
            apiVersion: v1
            kind: ServiceAccount
            metadata: {name: provider, namespace: %1$s}
            ---
            apiVersion: rbac.authorization.k8s.io/v1
            kind: ClusterRole
            metadata: {name: %1$s}
            rules: %2$s
            ---
            apiVersion: rbac.authorization.k8s.io/v1
            kind: ClusterRoleBinding
            metadata: {name: %1$s}
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %1$s}
            subjects: [{kind: ServiceAccount, name: provider, namespace: %1$s}]
            """
                .formatted(seed.namespace(), rules))
        .create();
    return LocalApiServer.shared().kubeconfigFor(seed.namespace(), "provider").toString();
  }

  private Lease lease(String name) {
    return seed.client().leases().inNamespace(seed.namespace()).withName(name).get();
  }

  private static String get(int port, String path) throws IOException {
    return Resources.toString(URI.create("http://127.0.0.1:" + port + path).toURL(), UTF_8);
  }
}

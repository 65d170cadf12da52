package dev.trowel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.json.Json;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.maintenance.decision.NamespacedCloudProfile;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@WithSeed
class LiveGardenTest {
  private static final Path SAMPLES = Invocation.ROOT.resolve("examples/maintenance");

  @TempDir Path directory;
  private TestSeed seed;
  private ApiClient api;

  @BeforeEach
  void storeTheSamples(TestSeed given) {
    seed = given;
    api = ApiClient.of(seed.client());
    Stream.of(Shoot.class, CloudProfile.class).forEach(seed::install);
    GardenFiles samples = new GardenFiles(List.of(SAMPLES.toString()), warning -> {});
    api.create(ResourceKind.of(CloudProfile.class), "", samples.cloudProfiles.get("acme").json());
    for (GardenFiles.Entry entry : samples.shoots) {
      ObjectNode shoot = entry.shoot().json();
      shoot.withObjectProperty("metadata").remove("namespace");
      api.create(ResourceKind.of(Shoot.class), seed.namespace(), shoot);
    }
  }

  @AfterEach
  void removeTheProfile() {
    api.get(CloudProfile.class, ObjectKey.clusterScoped("acme")).ifPresent(api::delete);
  }

  @Test
  void aProfileInAFileReplacesTheLiveOneAndNothingIsWritten() throws IOException {
    Path edit =
        Files.writeString(
            directory.resolve("edit.yaml"),
            Files.readString(SAMPLES.resolve("cloudprofile.yaml"))
                .replace("2027-01-31", "2027-01-01"));
    List<String> before = versionsStored();

    assertThat(plan().json().valueStream().map(row -> row.get("kubernetesVersion").asText()))
        .containsExactly("1.32.9", "1.34.3");
    assertThat(
            plan("-f", edit, "-l", "tier=critical")
                .json()
                .valueStream()
                .map(row -> row.get("kubernetesVersion").asText()))
        .containsExactly("1.33.7");
    assertThat(versionsStored()).isEqualTo(before);
  }

  @Test
  void anEditOfEitherProfileReachesTheShootsOfANamespacedOne() throws IOException {
    seed.install(NamespacedCloudProfile.class);
    String own =
        """
        {"kind": "NamespacedCloudProfile", "metadata": {"name": "own", "namespace": "%s"},
         "spec": {"parent": {"name": "acme"}, "kubernetes": {"versions": [%s]}},
         "status": {"cloudProfileSpec": {"kubernetes": {"versions": [{"version": "1.32.9"}]}}}}
        """;
    ResourceKind<NamespacedCloudProfile> kind = ResourceKind.of(NamespacedCloudProfile.class);
    ObjectNode stored = Json.read(own.formatted(seed.namespace(), ""), ObjectNode.class);
    api.create(kind, seed.namespace(), stored);
    Path shoot =
        Files.writeString(
            directory.resolve("shoot.yaml"),
            """
            kind: Shoot
            metadata: {name: s, namespace: %s}
            spec:
              cloudProfile: {kind: NamespacedCloudProfile, name: own}
              kubernetes: {version: 1.32.9}
            """
                .formatted(seed.namespace()));
    Path parentEdit =
        Files.writeString(
            directory.resolve("parent.yaml"),
            Files.readString(SAMPLES.resolve("cloudprofile.yaml"))
                .replace("2027-01-31", "2027-01-20"));
    Path ownEdit =
        Files.writeString(
            directory.resolve("own.json"),
            own.formatted(
                seed.namespace(),
                "{\"version\": \"1.32.9\", \"expirationDate\": \"2027-02-10T23:59:59Z\"}"));

    assertThat(firstUpgrade(shoot)).as("not merged by Gardener yet").startsWith("2027-02-01");

    seed.client()
        .genericKubernetesResources(Shoot.GROUP + "/" + Shoot.VERSION, "NamespacedCloudProfile")
        .inNamespace(seed.namespace())
        .withName("own")
        .subresource("status")
        .patch(PatchContext.of(PatchType.JSON_MERGE), stored.retain("status").toString());

    assertThat(firstUpgrade(shoot)).as("as Gardener has merged it").isEmpty();
    assertThat(firstUpgrade(shoot, parentEdit)).startsWith("2027-01-21");
    assertThat(firstUpgrade(shoot, ownEdit)).startsWith("2027-02-11");
  }

  private String firstUpgrade(Path... files) {
    Invocation plan =
        plan(Stream.concat(Stream.of("--until=2027-03-01", "-f"), Stream.of(files)).toArray());
    assertThat(plan.err()).isEmpty();
    assertThat(plan.json().at("/0/error").textValue()).isNull();
    return plan.json().at("/0/upgrades/0/time").asText();
  }

  @Test
  @Tag("slow")
  void aGardenOfSeveralPagesIsPlannedWhole() {
    IntStream.range(0, 510)
        .parallel()
        .forEach(
            i ->
                api.create(
                    ResourceKind.of(Shoot.class),
                    seed.namespace(),
                    Json.object().set("metadata", Json.object().put("name", "s" + i))));

    assertThat(plan().json()).hasSize(512);
  }

  @Test
  @Tag("slow")
  void theControllerMaintainsAShootThatAsksForIt() throws Exception {
    ObjectKey web = new ObjectKey(seed.namespace(), "web");
    Annotations.set(
        seed.client(),
        api.get(ResourceKind.of(Shoot.class), web).orElseThrow(),
        Annotations.OPERATION,
        "maintain");

    run(
        () ->
            assertThat(api.get(ResourceKind.of(Shoot.class), web).orElseThrow().kubernetesVersion())
                .contains("1.34.3"),
        "--metrics-bind-address=0",
        "--leader-election-namespace",
        seed.namespace());

    assertThat(seed.client().leases().inNamespace(seed.namespace()).list().getItems())
        .singleElement()
        .matches(
            lease ->
                lease.getMetadata().getName().matches("trowel-maintenance-\\w{8}-leader-election"));
  }

  @Test
  @Tag("slow")
  void anObserverServesItsMetricsAndTakesNoLease() throws Exception {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    List<String> before = versionsStored();

    run(
        () ->
            assertThat(
                    Resources.toString(
                        URI.create("http://127.0.0.1:" + port + "/metrics").toURL(), UTF_8))
                .contains(
                    "trowel_maintenance_forced_upgrade_seconds{component=\"kubernetes\",from=\"1.32.9\",shoot=\"ledger\",shoot_namespace=\""
                        + seed.namespace()
                        + "\",to=\"1.33.7\"} "),
        "--observe-only",
        "--metrics-per-shoot",
        "--metrics-bind-address=127.0.0.1:" + port,
        "--leader-election-namespace",
        seed.namespace());

    assertThat(versionsStored()).isEqualTo(before);
    assertThat(seed.client().leases().inNamespace(seed.namespace()).list().getItems()).isEmpty();
  }

  /** Runs the controller in a process of its own until an assertion holds. */
  private void run(ThrowingRunnable goal, String... flags) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                ProcessHandle.current().info().command().orElseThrow(),
                "@" + Invocation.ROOT.resolve("scripts/jvm.options"),
                "-cp",
                System.getProperty("java.class.path"),
                Trowel.class.getName(),
                "maintenance",
                "run",
                "-n",
                seed.namespace(),
                "--kubeconfig=" + LocalApiServer.shared().kubeconfig(),
                "--health-bind-address=0"));
    command.addAll(List.of(flags));
    Path log = directory.resolve("log");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      await()
          .atMost(Duration.ofSeconds(60))
          .failFast(() -> assertThat(process.isAlive()).as("%s", Files.readString(log)).isTrue())
          .ignoreException(ConnectException.class)
          .untilAsserted(goal);
      process.destroy();
      assertThat(process.waitFor()).isZero();
    } finally {
      process.destroyForcibly();
    }
  }

  private List<String> versionsStored() {
    return api.list(Source.all(Shoot.class).in(seed.namespace()))
        .map(Shoot::resourceVersion)
        .toList();
  }

  private Invocation plan(Object... args) {
    return Invocation.of(
        Stream.concat(
                Stream.of(
                    "maintenance",
                    "plan",
                    "--kubeconfig",
                    LocalApiServer.shared().kubeconfig(),
                    "--context=local",
                    "-n",
                    seed.namespace(),
                    "--at=2027-01-15",
                    "-o=json"),
                Stream.of(args))
            .toArray());
  }
}

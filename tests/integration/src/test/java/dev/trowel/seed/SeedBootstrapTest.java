package dev.trowel.seed;

import static dev.trowel.seed.Landscape.BACKUP;
import static dev.trowel.seed.Landscape.CLUSTER;
import static dev.trowel.seed.Landscape.MAPS;
import static dev.trowel.seed.Landscape.PRIORITIES;
import static dev.trowel.seed.Landscape.delete;
import static dev.trowel.seed.Landscape.eventually;
import static dev.trowel.seed.Landscape.get;
import static dev.trowel.seed.Landscape.patch;
import static dev.trowel.seed.Landscape.post;
import static dev.trowel.seed.Landscape.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.model.Seed;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.infrastructure.InfrastructureController;
import dev.trowel.seed.bootstrap.BootstrapContext;
import dev.trowel.seed.bootstrap.Bootstrapper;
import dev.trowel.seed.bootstrap.GardenSecrets;
import dev.trowel.seed.manifests.ManifestGroup;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.Gardenlet;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SeedBootstrapTest extends LandscapeTest {
  private static final String CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

  @Test
  void aPlainClusterBecomesOneThatRunsAnExtension() throws IOException {
    land.create(BACKUP);
    land.start(land.controller().capacity(Map.of("shoots", "250"), Map.of("shoots", "10")));
    land.awaitSuccess();

    assertThat(land.condition("Bootstrapped"))
        .isEqualTo(
            "True | BootstrappingSucceeded | Seed cluster has been bootstrapped successfully.");
    assertThat(land.condition("GardenletReady")).isEmpty();
    assertThat(land.seed().at("/status/allocatable/shoots").asText()).isEqualTo("240");
    assertThat(land.seed().at("/status/clusterIdentity"))
        .isEqualTo(get(land.cluster, "/api/v1/namespaces/kube-system").at("/metadata/uid"));
    assertThat(get(land.garden, land.bucketPath()).path("spec"))
        .isEqualTo(
            yaml(
                "{provider: {type: local, region: north}, seedName: %s, secretRef: {namespace: garden, name: backup}}"
                    .formatted(land.name)));
    assertThat(
            get(land.cluster, CRDS + "?labelSelector=trowel.dev/seed").findValuesAsText("plural"))
        .contains(
            "clusters", "infrastructures", "backupentries", "dnsrecords", "operatingsystemconfigs");

    Actuator<Infrastructure> actuator =
        new Actuator<>() {
          @Override
          public void reconcile(Infrastructure infrastructure, Context context) {
            context.setProviderStatus(Map.of("network", context.secret().text("account")));
          }

          @Override
          public void delete(Infrastructure infrastructure, Context context) {}
        };
    try (RunningControllers provider =
            Controllers.start(
                CLUSTER.get().client(),
                InfrastructureController.builder("acme", actuator).build());
        Gardenlet shoot = Gardenlet.forShoot(CLUSTER.get().client(), land.name)) {
      await().until(provider::isReady);
      shoot.setCredentials(Map.of("account", "tenant"));
      Infrastructure created = shoot.create(Infrastructure.class, "{type: acme}");
      assertThat(shoot.awaitSucceeded(created, OperationType.CREATE).providerStatus(JsonNode.class))
          .contains(yaml("{network: tenant}"));
    }
  }

  @Test
  void aBootstrapperOfYourOwnReadsTheGardenAndTheStatusNamesItsController() {
    land.create("");
    AtomicReference<Seed> read = new AtomicReference<>();
    Bootstrapper reading =
        new Bootstrapper() {
          @Override
          public void bootstrap(BootstrapContext context, GardenSecrets secrets) {
            read.set(context.gardenClient().resources(Seed.class).withName(land.name).get());
          }

          @Override
          public void teardown(BootstrapContext context) {}
        };
    land.start(land.controller().bootstrapper(reading).identity("an-id", "a-host", "v1.2.3"));
    land.awaitSuccess();

    assertThat(read.get().uid()).isEqualTo(land.seed().at("/metadata/uid").asText());
    assertThat(land.seed().at("/status/gardener"))
        .isEqualTo(yaml("{id: an-id, name: a-host, version: v1.2.3}"));
  }

  @Test
  @Tag("slow")
  void aSecondReconcileChangesNothingButRepairsDriftAndPrunes() throws IOException {
    land.create(BACKUP);
    land.pass(with(maps("app", "one", "two")));
    Supplier<List<Object>> everything =
        () ->
            List.of(
                land.owned(),
                get(land.cluster, CRDS).path("items"),
                get(land.cluster, "/api/v1/namespaces").path("items"));
    List<Object> before = everything.get();

    land.pass(with(maps("app", "one", "two")));
    assertThat(everything.get()).isEqualTo(before);
    assertThat(land.testkit.requests())
        .filteredOn(
            request -> request.method().equals("POST") && request.path().contains("backupbuckets"))
        .hasSize(1);

    patch(land.cluster, MAPS + "/one", "{data: {region: drifted}}");
    delete(land.cluster, PRIORITIES + "/gardener-system-100");
    land.pass(with(maps("app", "one")));
    assertThat(land.owned())
        .containsKey(PRIORITIES + "/gardener-system-100")
        .doesNotContainKey(MAPS + "/two");
    assertThat(get(land.cluster, MAPS + "/one").at("/data/region").asText()).isEqualTo("north");
  }

  @Test
  void aManifestThatCannotBeRenderedAppliesAndPrunesNothing() throws IOException {
    land.create("");
    land.pass(with(maps("app", "one")));
    Map<String, JsonNode> before = land.owned();

    land.start(with(maps("app", "two"), maps("bad", "'${image:absent}'")));

    land.awaitError("could not find image \"absent\"");
    assertThat(land.owned()).isEqualTo(before);
  }

  @Test
  @Tag("slow")
  void anObjectThatWasThereIsTouchedOnlyIfAdopted() throws IOException {
    land.create("");
    land.pass(with());
    post(land.cluster, MAPS, "{metadata: {name: theirs}, data: {region: theirs}}");
    JsonNode before = get(land.cluster, MAPS + "/theirs");

    land.start(with(maps("app", "theirs")));
    land.awaitError("ConfigMap garden/theirs exists and is not ours");
    land.pass(with());
    assertThat(get(land.cluster, MAPS + "/theirs")).isEqualTo(before);

    land.pass(with(maps("app", "theirs").adopting()));
    assertThat(land.owned()).containsKey(MAPS + "/theirs");
  }

  @ParameterizedTest
  @ValueSource(strings = {"served-v1.83/seed.json", "examples/core-seed.yaml"})
  void gardenersOwnSeedsWorkAndKeepTheirFields(String file) throws IOException {
    Path path = Path.of(System.getProperty("trowel.shared"), "data/gardener", file);
    assumeTrue(Files.exists(path), "the shared data is absent");
    JsonNode spec =
        Json.tree(new KubernetesSerialization().unmarshal(Files.readString(path), Map.class))
            .path("spec");
    land.namespace("seed-" + land.name);
    post(
        land.garden,
        "/api/v1/namespaces/seed-" + land.name + "/secrets",
        "{metadata: {name: domain, labels: {gardener.cloud/role: internal-domain}, annotations:"
            + " {dns.gardener.cloud/provider: local, dns.gardener.cloud/domain: example.com}}}");
    land.garden.create(
        GardenKinds.SEEDS,
        "",
        yaml("{metadata: {name: %s}}".formatted(land.name)).set("spec", spec));
    patch(
        land.garden,
        land.path() + "/status",
        "{status: {future: 1, conditions: [{type: Theirs, status: 'True', reason: r, message: m,"
            + " future: 2}]}}");

    land.pass(land.controller());

    assertThat(land.seed().path("spec")).isEqualTo(spec);
    assertThat(land.seed().path("status").findValuesAsText("future"))
        .containsExactlyInAnyOrder("1", "2");
    JsonNode bucket = get(land.garden, land.bucketPath()).path("spec");
    assertThat(List.of("secretRef", "credentialsRef"))
        .allSatisfy(
            field -> assertThat(bucket.path(field)).isEqualTo(spec.path("backup").path(field)));
  }

  @Test
  void aManifestsEntryWithoutAValueIsApplied() throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("blank.yaml"),
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: blank, labels: {edge: },"
                + " annotations: }, binaryData: , data: {empty.conf: , a: first, a: last}}");
    land.create("");

    land.pass(with(ManifestGroup.named("app").withFile(file)));
    JsonNode stored = get(land.cluster, MAPS + "/blank");
    land.pass(with(ManifestGroup.named("app").withFile(file)));

    assertThat(stored.path("data")).isEqualTo(yaml("{empty.conf: '', a: last}"));
    assertThat(stored.at("/metadata/labels/edge").textValue()).isEmpty();
    assertThat(get(land.cluster, MAPS + "/blank")).isEqualTo(stored);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/gardener-system-seed-lease/", "/gardenlet-leader-election"})
  void nothingIsInstalledWhileAGardenletCannotBeRuledOut(String lease) {
    land.create("");
    land.testkit.faults().inject(Fault.FORBIDDEN, request -> request.path().contains(lease));
    land.start(land.controller());

    eventually(
        () ->
            assertThat(land.testkit.requests())
                .filteredOn(request -> request.path().contains(lease))
                .hasSizeGreaterThan(1));
    assertThat(land.owned()).isEmpty();
    assertThat(land.seed().at("/metadata/finalizers")).isEmpty();

    land.testkit.faults().heal();
    land.awaitSuccess();
  }

  @Test
  void theHeartbeatRenewsTheLeaseUntilAGardenletDoes() {
    String lease =
        "/apis/coordination.k8s.io/v1/namespaces/gardener-system-seed-lease/leases/" + land.name;
    land.namespace("gardener-system-seed-lease");
    land.create("");
    land.start(land.controller().heartbeat(true));
    eventually(
        () ->
            assertThat(land.condition("GardenletReady"))
                .isEqualTo("True | GardenletReady | Gardenlet is posting ready status."));
    assertThat(get(land.garden, lease).at("/spec/holderIdentity").asText()).isEqualTo(land.name);

    land.testkit.stop();
    patch(
        land.garden,
        lease + "?fieldManager=gardenlet",
        "{spec: {renewTime: '%s.000001Z'}}".formatted(Instant.now().toString().substring(0, 19)));
    List<JsonNode> before = List.of(land.seed(), get(land.garden, lease));
    land.start(land.controller().heartbeat(true));

    eventually(
        () ->
            assertThat(land.events())
                .anyMatch(event -> event.path("reason").asText().equals("GardenletActive")));
    assertThat(List.of(land.seed(), get(land.garden, lease))).isEqualTo(before);
  }
}

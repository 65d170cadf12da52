package dev.trowel.charts;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.internal.shared.crd.OpenCrds;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.model.Seed;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.kinds.BackupBucket;
import dev.trowel.kinds.BackupEntry;
import dev.trowel.kinds.Bastion;
import dev.trowel.kinds.ContainerRuntime;
import dev.trowel.kinds.ControlPlane;
import dev.trowel.kinds.DNSRecord;
import dev.trowel.kinds.Extension;
import dev.trowel.kinds.Network;
import dev.trowel.kinds.OperatingSystemConfig;
import dev.trowel.kinds.Sample;
import dev.trowel.kinds.SelfHostedShootExposure;
import dev.trowel.kinds.Worker;
import dev.trowel.maintenance.MaintenanceController;
import dev.trowel.maintenance.MaintenanceScope;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import dev.trowel.testkit.internal.ChildJvm;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each controller does its whole job with no more than what its chart grants. */
@WithSeed
@Tag("slow")
class ChartsTest {
  private static final String TROWEL = "dev.trowel.cli.Trowel";
  private static final String GARDEN = "/apis/core.gardener.cloud/v1beta1/";
  private static final String CLASSES = "/apis/storage.k8s.io/v1/storageclasses";
  private static final List<Class<? extends ExtensionResource<?, ?>>> KINDS =
      List.of(
          Infrastructure.class,
          BackupBucket.class,
          BackupEntry.class,
          Bastion.class,
          ContainerRuntime.class,
          ControlPlane.class,
          DNSRecord.class,
          Extension.class,
          Network.class,
          OperatingSystemConfig.class,
          SelfHostedShootExposure.class,
          Worker.class);
  private static final String SERVES =
      KINDS.stream()
          .map(kind -> "{kind: %s, type: scripted}".formatted(kind.getSimpleName()))
          .collect(joining(","));

  @TempDir Path directory;
  private TestSeed seed;
  private ApiClient api;

  @BeforeEach
  void needHelm(TestSeed given) {
    Helm.assumeInstalled();
    seed = given;
    api = ApiClient.of(seed.client());
  }

  @Test
  void anExtensionFromItsRegistrationServesAllKinds() throws Exception {
    KINDS.forEach(seed::install);
    standIn("autoscaling.k8s.io", "v1", "VerticalPodAutoscaler");
    String values =
        "{serves: [%s], args: [--all-kinds], healthChecks: true, gardener: {version: v1.150.0, seed: {name: a}}}"
            .formatted(SERVES);

    try (Release release = new Release(directory, embeddedChart(), seed.namespace(), values)) {
      release.start("dev.trowel.examples.scripted.ScriptedProvider");

      for (var kind : KINDS) {
        seed.deleteAndAwaitGone(
            seed.awaitSucceeded(
                seed.create(kind, Sample.specOf(kind, "type: scripted")), OperationType.CREATE));
      }
      seed.awaitSucceeded(
          seed.restore(
              seed.migrate(
                  seed.awaitSucceeded(
                      seed.create(Worker.class, Sample.specOf(Worker.class, "type: scripted")),
                      OperationType.CREATE))),
          OperationType.RESTORE);
      release.waitUntil(
          () ->
              seed.client()
                      .leases()
                      .inNamespace(seed.namespace())
                      .withName("gardener-extension-heartbeat")
                      .get()
                  != null);
      var pod = release.deployment().getSpec().getTemplate();
      assertThat(pod.getMetadata().getLabels())
          .containsEntry("networking.gardener.cloud/to-runtime-apiserver", "allowed");
      assertThat(pod.getMetadata().getAnnotations()).containsEntry("prometheus.io/port", "8080");
      assertThat(
              pod.getSpec().getContainers().get(0).getSecurityContext().getReadOnlyRootFilesystem())
          .isTrue();
      assertThat(pod.getSpec().getContainers().get(0).getEnv().get(0).getValue().split(" "))
          .containsExactlyElementsOf(
              Files.readAllLines(Helm.CHARTS.resolve("../../scripts/jvm.options")).stream()
                  .filter(line -> line.startsWith("-"))
                  .toList());
    }
  }

  @Test
  void anExtensionInARuntimeClusterServesTheClassGarden() throws Exception {
    KINDS.forEach(seed::install);
    String values =
        "{serves: [%s], args: [--all-kinds], vpa: {enabled: false}, %s}"
            .formatted(SERVES, ExtensionChartTest.FROM_THE_OPERATOR);

    try (Release release =
        new Release(directory, Helm.CHARTS.resolve("extension"), seed.namespace(), values)) {
      release.start("dev.trowel.examples.scripted.ScriptedProvider");

      seed.deleteAndAwaitGone(
          seed.awaitSucceeded(
              seed.create(
                  DNSRecord.class, Sample.specOf(DNSRecord.class, "type: scripted, class: garden")),
              OperationType.CREATE));
    }
  }

  @Test
  void maintenanceUpgradesAShootAndMigratesItsBinding() throws Exception {
    MaintenanceController.builder(MaintenanceScope.allShoots())
        .build()
        .kinds()
        .forEach(seed::install);
    standIn("core.gardener.cloud", "v1beta1", "SecretBinding");
    standIn("security.gardener.cloud", "v1alpha1", "CredentialsBinding");
    String project = GARDEN + "namespaces/" + seed.namespace();
    create(
        GARDEN + "cloudprofiles",
        "CloudProfile",
        "p",
        "spec: {kubernetes: {versions: [{version: 1.34.1}, {version: 1.33.1, expirationDate:"
            + " '2020-01-01T00:00:00Z'}]}}");
    create(
        project + "/secretbindings",
        "SecretBinding",
        "account",
        "provider: {type: acme}, secretRef: {name: cloud}");
    create(
        project + "/shoots",
        "Shoot",
        "s, annotations: {gardener.cloud/operation: maintain}",
        "spec: {cloudProfile: {name: p}, seedName: a, secretBindingName: account, kubernetes:"
            + " {version: 1.33.1}, maintenance: {timeWindow: {begin: 220000+0000, end:"
            + " 230000+0000}}}");

    try (Release release =
        trowel("maintenance: {enabled: true, namespaces: [%s]}".formatted(seed.namespace()))) {
      release.waitUntil(
          () ->
              text("/apis/events.k8s.io/v1/namespaces/" + seed.namespace() + "/events")
                  .contains("MaintenanceDone"));

      assertThat(text(project + "/shoots/s"))
          .contains(
              "\"version\":\"1.34.1\"",
              "\"credentialsBindingName\":\"force-migrated-account\"",
              "\"state\":\"Succeeded\"");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStorageClassIsReplaced(boolean onShoots) throws Exception {
    String name = seed.shootName();
    api.send(
        "POST",
        CLASSES,
        "application/yaml",
        "{metadata: {name: %s}, provisioner: disk}".formatted(name));
    seed.updateShoot("status: {lastOperation: {type: Reconcile, state: Succeeded}}");
    reachTheShoot();
    String values =
        """
        storageclass:
          enabled: true
          onShoots: %s
          classes: [{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: %s}, provisioner: disk, volumeBindingMode: WaitForFirstConsumer}]
        """
            .formatted(onShoots, name);

    try (Release release = trowel(values)) {
      release.waitUntil(
          () ->
              text(CLASSES + "/" + name).contains("WaitForFirstConsumer")
                  && !text("/api/v1/namespaces/kube-system/configmaps").contains(name));
    }
  }

  @Test
  void aCsiMigrationFinishes() throws Exception {
    String name = seed.shootName();
    seed.create(ControlPlane.class, "type: acme");
    seed.updateShoot("spec: {provider: {type: acme}}");
    reachTheShoot();
    api.send(
        "POST",
        CLASSES,
        "application/yaml",
        "{metadata: {name: %s}, provisioner: legacy}".formatted(name));
    for (String component :
        List.of("kube-apiserver", "kube-controller-manager", "kube-scheduler")) {
      api.send(
          "POST",
          "/apis/apps/v1/namespaces/" + seed.namespace() + "/deployments",
          "application/yaml",
          """
          {metadata: {name: %s}, spec: {selector: {matchLabels: {a: b}},
           template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}
          """
              .formatted(component));
    }

    try (Release release =
        trowel(
            "csiMigration: {enabled: true, providerType: acme, migrationVersion: '1.34', legacyClasses: {%s: legacy}}"
                .formatted(name))) {
      release.waitUntil(
          () ->
              text(ResourceKind.of(Cluster.class).path(ObjectKey.clusterScoped(seed.namespace())))
                  .contains("controller-finished"));

      assertThat(text(CLASSES + "/" + name)).isEmpty();
    }
  }

  @Test
  void aSeedIsBootstrappedAndReleased() throws Exception {
    Stream.of(Seed.class, Shoot.class).forEach(seed::install);
    installUnlessPresent(
        ResourceKind.untyped(
            "core.gardener.cloud", "v1beta1", "BackupBucket", "backupbuckets", false),
        "spec.seedName");
    api.send("POST", "/api/v1/namespaces", "application/yaml", "metadata: {name: seed-north}");
    create(
        GARDEN + "seeds",
        "Seed",
        "north",
        "spec: {provider: {type: acme, region: r}, dns: {internal: {type: acme, domain:"
            + " example.com}}, backup: {provider: acme, secretRef: {namespace: garden, name:"
            + " backup}}}");

    try (Release release =
        trowel("seed: {enabled: true, name: north, files: {config.yaml: 'syncPeriod: 200ms'}}")) {
      release.waitUntil(() -> text(GARDEN + "seeds/north").contains("successfully reconciled"));
      assertThat(text(GARDEN + "backupbuckets")).contains("north");

      api.send("DELETE", GARDEN + "seeds/north", "application/json", null);

      release.waitUntil(() -> text(GARDEN + "seeds/north").isEmpty());
      assertThat(text("/apis/scheduling.k8s.io/v1/priorityclasses"))
          .doesNotContain("gardener-system");
    }
  }

  private Release trowel(String values) throws Exception {
    Release release =
        new Release(directory, Helm.CHARTS.resolve("trowel"), seed.namespace(), values);
    release.start(TROWEL);
    return release;
  }

  /** The chart as Gardener would get it, out of the ControllerDeployment. */
  private Path embeddedChart() throws Exception {
    try (ChildJvm command =
        new ChildJvm(
            directory,
            TROWEL,
            List.of(
                "extension",
                "registration",
                "--chart",
                Helm.CHARTS.resolve("extension").toString()))) {
      assertThat(command.awaitExit()).isZero();
      String deployment = String.join("\n", command.lines()).split("\n---", -1)[0];
      return Files.write(
          directory.resolve("chart.tgz"),
          new KubernetesSerialization()
              .unmarshal(deployment, JsonNode.class)
              .at("/helm/rawChart")
              .binaryValue());
    }
  }

  /** The shoot is this same server, as its administrator. */
  private void reachTheShoot() throws IOException {
    api.send(
        "POST",
        ResourceKind.of(Secret.class).path(seed.namespace()),
        "application/json",
        Json.text(
            Map.of(
                "metadata",
                Map.of("name", "gardener"),
                "stringData",
                Map.of("kubeconfig", Files.readString(LocalApiServer.shared().kubeconfig())))));
  }

  private void standIn(String group, String version, String name) {
    installUnlessPresent(
        ResourceKind.untyped(group, version, name, name.toLowerCase(Locale.ROOT) + "s", true));
  }

  /** Another test class may have installed the CRD on the shared server already. */
  private void installUnlessPresent(ResourceKind<?> kind, String... selectableFields) {
    var crds = ResourceKind.untyped(CustomResourceDefinition.class);
    if (api.exists(crds, ObjectKey.clusterScoped(kind.resourceName()))) {
      return;
    }
    ObjectNode crd = OpenCrds.of(kind, false, List.of(selectableFields));
    // The server wants this for a group under k8s.io.
    crd.withObject("/metadata/annotations").put("api-approved.kubernetes.io", "unapproved, a test");
    api.create(crds, "", crd);
    await().until(() -> api.serves(Source.all(kind)));
  }

  private void create(String path, String kind, String name, String fields) {
    api.send(
        "POST",
        path,
        "application/yaml",
        "{apiVersion: core.gardener.cloud/v1beta1, kind: %s, metadata: {name: %s}, %s}"
            .formatted(kind, name, fields));
  }

  private String text(String path) {
    return Release.read(api, path);
  }
}

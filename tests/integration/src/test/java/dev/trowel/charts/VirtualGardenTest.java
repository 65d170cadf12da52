package dev.trowel.charts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Seed;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.maintenance.MaintenanceController;
import dev.trowel.maintenance.MaintenanceScope;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The controllers of a garden run in one cluster, and have their permissions in another. */
@WithSeed
@Tag("slow")
class VirtualGardenTest {
  private static final String GARDENERS_LEASE = "gardener-controller-manager-leader-election";
  private static final Path CHART = Helm.CHARTS.resolve("trowel");
  private static final String GARDEN = "/apis/core.gardener.cloud/v1beta1/";
  private static LocalApiServer runtimeCluster;

  @TempDir Path directory;
  private TestSeed seed;
  private ApiClient garden;

  @BeforeAll
  static void startTheRuntimeCluster() {
    Helm.assumeInstalled();
    runtimeCluster = LocalApiServer.start();
  }

  @AfterAll
  static void stopTheRuntimeCluster() {
    if (runtimeCluster != null) {
      runtimeCluster.close();
    }
  }

  @BeforeEach
  void findTheGarden(TestSeed given) {
    seed = given;
    garden = ApiClient.of(seed.client());
    MaintenanceController.builder(MaintenanceScope.allShoots())
        .build()
        .kinds()
        .forEach(seed::install);
  }

  @Test
  void aSeedIsBootstrappedInTheRuntimeClusterAndItsHeartbeatIsRenewed() throws Exception {
    seed.install(Seed.class);
    List.of("seed-south", "gardener-system-seed-lease").forEach(this::createNamespace);
    create(
        GARDEN + "seeds",
        "kind: Seed, metadata: {name: south}, spec: {provider: {type: acme, region: r}, dns:"
            + " {internal: {type: acme, domain: example.com}}}");
    String values =
        "seed: {enabled: true, name: south, gardenKubeconfigSecret: access, files: {config.yaml:"
            + " 'heartbeat: true'}}";
    String lease =
        "/apis/coordination.k8s.io/v1/namespaces/gardener-system-seed-lease/leases/south";

    try (Release inGarden = inGarden(values);
        Release release = inRuntimeCluster(values, inGarden)) {
      release.waitUntil(() -> text(GARDEN + "seeds/south").contains("successfully reconciled"));
      release.waitUntil(() -> !text(lease).isEmpty());
      String first = text(lease);
      release.waitUntil(() -> !text(lease).equals(first));

      assertThat(text(GARDEN + "seeds/south")).contains("GardenletReady");
      assertThat(
              Release.read(
                  ApiClient.of(runtimeCluster.client()),
                  "/apis/scheduling.k8s.io/v1/priorityclasses/gardener-system-900"))
          .isNotEmpty();
    }
  }

  @Test
  void aShootIsMaintainedFromTheRuntimeCluster() throws Exception {
    String shoots = GARDEN + "namespaces/" + seed.namespace() + "/shoots";
    create(
        GARDEN + "cloudprofiles",
        "kind: CloudProfile, metadata: {name: virtual}, spec: {kubernetes: {versions: [{version:"
            + " 1.34.2}, {version: 1.34.1, expirationDate: '2020-01-01T00:00:00Z'}]}}");
    create(
        shoots,
        "kind: Shoot, metadata: {name: s, annotations: {gardener.cloud/operation: maintain}}, spec:"
            + " {cloudProfile: {name: virtual}, seedName: a, kubernetes: {version: 1.34.1},"
            + " maintenance: {timeWindow: {begin: 220000+0000, end: 230000+0000}}}");
    String values =
        "maintenance: {enabled: true, namespaces: [%s], gardenKubeconfigSecret: access}"
            .formatted(seed.namespace());

    try (Release inGarden = inGarden(values);
        Release release = inRuntimeCluster(values, inGarden)) {
      release.waitUntil(() -> text(shoots + "/s").contains("\"version\":\"1.34.2\""));

      assertThat(release.deployment().getSpec().getTemplate().getMetadata().getLabels())
          .containsEntry(
              "networking.resources.gardener.cloud/to-garden-virtual-garden-kube-apiserver-tcp-443",
              "allowed");
      assertThat(
              runtimeCluster
                  .client()
                  .namespaces()
                  .withName(seed.namespace())
                  .require()
                  .getMetadata()
                  .getLabels())
          .containsEntry("networking.gardener.cloud/access-target-apiserver", "allowed");
    }
  }

  @Test
  void eachClusterGetsOnlyItsOwnObjects() throws Exception {
    String values =
        """
        maintenance: {enabled: true, namespaces: [garden-a], gardenKubeconfigSecret: access}
        seed: {enabled: true, name: a, gardenKubeconfigSecret: access, kubeconfigSecret: seed, files: {config.yaml: '{}'}}
        storageclass: {enabled: %s}
        csiMigration: {enabled: %<s}
        gardenRbacOnly: %<s
        """;
    Helm helm = new Helm(directory);

    assertThat(helm.render(CHART, "trowel", values.formatted("'false'")))
        .extracting(HasMetadata::getKind)
        .containsExactly(
            "ServiceAccount", "ServiceAccount", "ConfigMap", "Deployment", "Deployment");
    assertThat(helm.render(CHART, "trowel", values.formatted("'true'")))
        .noneMatch(object -> object.getMetadata().getName().contains("storageclass"))
        .extracting(HasMetadata::getKind)
        .containsOnly("ServiceAccount", "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding");
  }

  /** Gardener's admission asks the authorizer these questions about a new CredentialsBinding. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "args: [--all-shoots] | false | false",
        "args: [--selector=a], credentialsNamespaces: [PROJECT] | true | false",
        "args: [--all-shoots], readAllCredentials: true | true | true",
        "namespaces: [PROJECT] | true | false",
        "namespaces: [PROJECT], credentialsNamespaces: [default] | true | true",
        "namespaces: [PROJECT], credentialsNamespaces: [default], readCredentials: false | false |"
            + " false",
        "namespaces: [PROJECT], credentialsNamespaces: [default], observeOnly: true | false | false"
      })
  void maintenanceMayGetWhatABindingNames(String scope, boolean inProject, boolean elsewhere)
      throws Exception {
    String values = "maintenance: {enabled: true, %s}".formatted(scope);

    try (Release release = inGarden(values.replace("PROJECT", seed.namespace()))) {
      await().until(() -> mayGet("core.gardener.cloud", "shoots", seed.namespace()));
      if (!scope.contains("observeOnly")) {
        await().until(() -> mayGet("coordination.k8s.io", "leases", "garden", GARDENERS_LEASE));
      }
      Map.of(seed.namespace(), inProject, "default", elsewhere)
          .forEach(
              (namespace, allowed) ->
                  await()
                      .untilAsserted(
                          () ->
                              assertThat(
                                      List.of(
                                          mayGet("", "secrets", namespace),
                                          mayGet("core.gardener.cloud", "quotas", namespace)))
                                  .as("in %s", namespace)
                                  .containsOnly(allowed)));
    }
  }

  private boolean mayGet(String group, String resource, String namespace) {
    return mayGet(group, resource, namespace, "a");
  }

  private boolean mayGet(String group, String resource, String namespace, String name) {
    String review =
        """
        spec:
          user: system:serviceaccount:%s:test-maintenance
          resourceAttributes: {verb: get, group: '%s', resource: %s, namespace: %s, name: %s}
        """
            .formatted(seed.namespace(), group, resource, namespace, name);
    return garden
        .send(
            "POST",
            "/apis/authorization.k8s.io/v1/subjectaccessreviews",
            "application/yaml",
            review)
        .toString()
        .contains("\"allowed\":true");
  }

  private Release inGarden(String values) throws Exception {
    return new Release(directory, CHART, seed.namespace(), values + "\ngardenRbacOnly: true");
  }

  private Release inRuntimeCluster(String values, Release inGarden) throws Exception {
    Release release =
        new Release(
            runtimeCluster, directory, CHART, seed.namespace(), values + "\nrenderNamespace: true");
    createAccessSecret(inGarden.kubeconfig());
    release.start("dev.trowel.cli.Trowel");
    return release;
  }

  private void createAccessSecret(Path kubeconfig) throws IOException {
    ApiClient.of(runtimeCluster.client())
        .send(
            "POST",
            ResourceKind.of(Secret.class).path(seed.namespace()),
            "application/json",
            Json.text(
                Map.of(
                    "metadata",
                    Map.of("name", "access"),
                    "stringData",
                    Map.of("kubeconfig", Files.readString(kubeconfig)))));
  }

  private void createNamespace(String name) {
    garden.send(
        "POST", "/api/v1/namespaces", "application/yaml", "metadata: {name: %s}".formatted(name));
  }

  private void create(String path, String fields) {
    garden.send(
        "POST",
        path,
        "application/yaml",
        "{apiVersion: core.gardener.cloud/v1beta1, %s}".formatted(fields));
  }

  private String text(String path) {
    return Release.read(garden, path);
  }
}

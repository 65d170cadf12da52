package dev.trowel.seed;

import static dev.trowel.seed.Landscape.BACKUP;
import static dev.trowel.seed.Landscape.get;
import static dev.trowel.seed.Landscape.patch;
import static dev.trowel.seed.Landscape.post;
import static dev.trowel.seed.Landscape.tuned;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.Seed;
import dev.trowel.seed.bootstrap.BootstrapContext;
import dev.trowel.seed.bootstrap.Bootstrapper;
import dev.trowel.seed.bootstrap.GardenSecrets;
import dev.trowel.seed.manifests.DefaultBootstrapper;
import dev.trowel.seed.manifests.ManifestGroup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What each step of a pass leaves on the Seed when it fails. */
class SeedFailureTest extends LandscapeTest {
  private void expect(String statusAndReason, String message) {
    land.awaitError(message);
    assertThat(land.condition("Bootstrapped")).startsWith(statusAndReason + " | " + message);
  }

  private void expectNoCondition(String message) {
    land.awaitError(message);
    assertThat(land.condition("Bootstrapped")).isEmpty();
  }

  @Test
  void theSeedsNamespaceIsMissing() {
    land.createSeed(land.name, "");
    land.start(land.controller());
    expect(
        "Unknown | ConditionCheckError",
        "failed to get seed namespace in garden cluster: the namespace seed-"
            + land.name
            + " does not exist");
  }

  @Test
  void theBootstrapperRefusesTheSeed() {
    land.create("");
    land.start(
        land.controller()
            .bootstrapper(
                new Bootstrapper() {
                  @Override
                  public void prepare(Seed seed) {
                    throw new ExtensionException("no ingress");
                  }

                  @Override
                  public void bootstrap(BootstrapContext context, GardenSecrets secrets) {}

                  @Override
                  public void teardown(BootstrapContext context) {}
                }));
    expect("Unknown | ConditionCheckError", "Failed to create a Seed object (no ingress).");
  }

  @Test
  void theSeedClusterCannotBeReached() {
    land.create("");
    land.refuse(request -> request.path().equals("/version"));
    land.start(land.controller());
    expect("Unknown | ConditionCheckError", "failed to get seed client: ");
    assertThat(land.seed().at("/status/kubernetesVersion").asText()).isEqualTo("<unknown>");
  }

  @Test
  void theKubeconfigInTheSecretWouldRunAProgram() {
    land.create("secretRef: {namespace: default, name: %s}".formatted(land.name));
    post(
        land.garden,
        "/api/v1/namespaces/default/secrets",
        "{metadata: {name: %s}, stringData: {kubeconfig: \"apiVersion: v1\\nkind: Config\\nusers: [{name: u, user: {exec: {command: 'true'}}}]\"}}"
            .formatted(land.name));
    land.start(tuned(SeedController.builder(SeedClientProvider.fromSecretRef(), land.name)));
    expect(
        "Unknown | ConditionCheckError",
        "failed to get seed client: Secret default/"
            + land.name
            + ": data.kubeconfig: user \"u\" has exec");
  }

  @Test
  void theSeedHasNoSecretRefToTakeTheKubeconfigFrom() {
    land.create("");
    land.start(tuned(SeedController.builder(SeedClientProvider.fromSecretRef(), land.name)));
    expect(
        "Unknown | ConditionCheckError",
        "failed to get seed client: Seed "
            + land.name
            + ": spec.secretRef is absent, and Gardener's Seeds have had no such field since"
            + " v1.87; use --seed-kubeconfig or --seed-in-cluster");
  }

  @Test
  void theFinalizerIsRefused() {
    land.create("");
    land.refuse(request -> request.body().contains("finalizers"));
    land.start(land.controller());
    expectNoCondition("could not add finalizer to Seed: ");
    assertThat(land.owned()).isEmpty();
  }

  @Test
  void theSecretIsMissing() {
    land.create("secretRef: {namespace: default, name: absent}");
    land.start(land.controller());
    expectNoCondition("spec.secretRef: Secret default/absent does not exist");
  }

  @Test
  void kubernetesIsTooOld() {
    land.create("");
    land.start(land.controller().minimumKubernetesVersion("1.99"));
    expect(
        "False | K8SVersionTooOld",
        "the Kubernetes version of the Seed cluster must be at least 1.99, but is "
            + get(land.cluster, "/version").path("gitVersion").asText());

    land.pass(
        land.controller()
            .minimumKubernetesVersion("1.99")
            .environment(Map.of("EXPERIMENTAL_DISABLE_KUBERNETES_VERSION_CHECK", "true")));
  }

  @Test
  void onlyThisSeedDecidesWhetherItNeedsExactlyOneInternalDomain() {
    land.create("dns: {}");
    land.createSeed(land.name + "-other", "dns: {}");
    land.start(land.controller());
    expect("False | GardenSecretsError", "need an internal domain secret but found none");

    for (String name : List.of("a", "b")) {
      post(
          land.garden,
          "/api/v1/namespaces/seed-" + land.name + "/secrets",
          "{metadata: {name: %s, labels: {gardener.cloud/role: internal-domain}, annotations: {dns.gardener.cloud/provider: local, dns.gardener.cloud/domain: example.com}}}"
              .formatted(name));
    }
    expect("False | GardenSecretsError", "found more than one internal domain secret");

    patch(land.garden, land.path(), "{spec: {settings: {shootDNS: {enabled: false}}}}");
    land.awaitSuccess();
  }

  @Test
  void theIdentityIsEmpty() {
    String maps = "/api/v1/namespaces/kube-system/configmaps";
    post(
        land.cluster,
        maps,
        "{metadata: {name: cluster-identity, labels: {trowel.dev/seed: %s}}}".formatted(land.name));
    land.create("");
    land.start(land.controller());
    expect(
        "False | BootstrappingFailed",
        "ConfigMap kube-system/cluster-identity: data.cluster-identity: Required value");
    assertThat(land.seed().path("status").has("clusterIdentity")).isFalse();
  }

  @Test
  void aWorkloadDoesNotGetReady() throws IOException {
    Path job =
        Files.writeString(
            directory.resolve("job.yaml"),
            "apiVersion: batch/v1\n"
                + "kind: Job\n"
                + "metadata: {name: setup}\n"
                + "spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image:"
                + " none}]}}}");
    land.create("");
    land.pass(with());
    land.start(
        land.controller()
            .bootstrapper(
                DefaultBootstrapper.builder()
                    .timeout(Duration.ofMillis(100))
                    .group(ManifestGroup.named("app").withFile(job))
                    .build())
            .retryPeriod(Duration.ofHours(1)));
    expect(
        "False | BootstrappingFailed",
        "task \"app\" failed: timed out: Job garden/setup is not complete");
  }

  @Test
  void theConditionCannotBeWritten() {
    land.create(BACKUP);
    land.refuse(request -> request.body().contains("BootstrappingSucceeded"));
    land.start(land.controller());
    expectNoCondition("refused");
    assertThat(Landscape.find(land.garden, land.bucketPath())).isEmpty();
  }

  @Test
  void theBucketIsRefused() {
    land.create(BACKUP);
    land.refuse(
        request -> request.method().equals("POST") && request.path().contains("backupbuckets"));
    land.start(land.controller());
    land.awaitError("refused");
    assertThat(land.condition("Bootstrapped")).startsWith("True | BootstrappingSucceeded");
  }

  @Test
  void theSuccessCannotBeWritten() {
    land.create("");
    land.refuse(request -> request.body().contains("successfully reconciled"));
    land.start(land.controller());
    land.awaitError("refused");
    assertThat(land.condition("Bootstrapped")).startsWith("True | BootstrappingSucceeded");
  }
}

package dev.trowel.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.components.managed.ManagedResource;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.kinds.Network;
import dev.trowel.kinds.Worker;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** No controller runs here: the objects look as any extension, Go's too, leaves them. */
@WithSeed
class ExtensionStatusTest {
  private static final Map<Class<?>, String> SPECS =
      Map.of(
          Network.class,
          "{type: acme, podCIDR: 10.1.0.0/16, serviceCIDR: 10.2.0.0/16}",
          Worker.class,
          "{type: acme, pools: []}");
  private static final String PROCESSING =
      "lastOperation: {type: Create, state: Processing, progress: 1, description: Working,"
          + " lastUpdateTime: '2020-01-01T00:00:00Z'}";
  private static final ResourceKind<AnyObject> DEPLOYMENTS =
      ResourceKind.untyped(
          "machine.sapcloud.io", "v1alpha1", "MachineDeployment", "machinedeployments", true);
  private static final ResourceKind<AnyObject> LEASES =
      ResourceKind.untyped("coordination.k8s.io", "v1", "Lease", "leases", true);

  private TestSeed seed;
  private ApiClient api;

  @BeforeEach
  void connect(TestSeed given) {
    seed = given;
    api = ApiClient.of(seed.client());
  }

  @Test
  void eachReasonIsExplainedAndWhatIsDoneIsLeftOut() {
    var done =
        taken(
            seed.anotherShoot(),
            Infrastructure.class,
            "lastOperation: {type: Create, state: Succeeded, progress: 100, description: Done,"
                + " lastUpdateTime: '2999-01-01T00:00:00Z'}");
    var failed =
        taken(
            seed,
            Infrastructure.class,
            "{"
                + PROCESSING.replace("Processing", "Error")
                + ", lastError: {description: no more VPCs, codes: [ERR_INFRA_QUOTA_EXCEEDED]}}");
    var network = taken(seed, Network.class, PROCESSING);
    seed.install(ManagedResource.class);
    String unapplied =
        """
        {"conditions": [{"type": "ResourcesApplied", "status": "False", "reason": "ApplyFailed",
          "message": "ScrapeConfig is not served", "lastUpdateTime": "2020-01-01T00:00:00Z",
          "lastTransitionTime": "2020-01-01T00:00:00Z"}]}\
        """;
    var resources = ResourceKind.untyped(ManagedResource.class);
    report(store(resources, "calico", "{}", "{\"secretRefs\": []}"), unapplied);
    report(
        store(resources, "coredns", "{\"origin\": \"gardener\"}", "{\"secretRefs\": []}"),
        unapplied);
    var worker = taken(seed, Worker.class, PROCESSING);
    seed.machineManager().close();
    report(
        store(DEPLOYMENTS, "pool-z1", "{}", "{\"replicas\": 2, \"template\": {}}"),
        """
        {"failedMachines": [{"name": "m1", "lastOperation": {"description": "no capacity"}}]}\
        """);
    var untouched = seed.anotherShoot().create(Infrastructure.class, "type: nobody");
    Gardenlet givenUp = seed.anotherShoot();
    givenUp.updateShoot("status: {lastOperation: {type: Reconcile, state: Failed}}");
    var ofFailedShoot = givenUp.create(Infrastructure.class, "type: acme");
    Gardenlet lost = seed.anotherShoot();
    var withoutCluster = lost.create(Infrastructure.class, "type: acme");
    lost.deleteCluster();
    var abandoned = seed.anotherShoot().create(Infrastructure.class, "type: gone");
    AnyObject lease =
        store(
            LEASES,
            "gardener-extension-heartbeat",
            "{}",
            """
            {"holderIdentity": "provider-gone", "renewTime": "2020-01-01T00:00:00.000000Z"}\
            """);

    Invocation run = status(LocalApiServer.shared().kubeconfig(), "-o", "json");
    Invocation table = status(LocalApiServer.shared().kubeconfig(), "-n", seed.namespace());
    api.delete(lease);

    assertThat(run.exitCode()).as(run.err()).isZero();
    assertThat(row(run, done)).isEmpty();
    assertThat(row(run, failed))
        .startsWith("Error Create failed")
        .endsWith("with [ERR_INFRA_QUOTA_EXCEEDED]: no more VPCs");
    assertThat(row(run, network))
        .startsWith("Processing Create was at 1%")
        .endsWith("ManagedResource calico is not ready: ApplyFailed: ScrapeConfig is not served");
    assertThat(row(run, worker))
        .contains("MachineDeployment pool-z1 is not ready", "no capacity", "2 machines are wanted");
    assertThat(row(run, untouched)).startsWith("Pending not picked up").contains("type nobody");
    assertThat(row(run, ofFailedShoot))
        .startsWith("Pending left alone, because its shoot has failed");
    assertThat(row(run, withoutCluster))
        .contains("Cluster " + lost.namespace() + " does not exist");
    assertThat(row(run, abandoned)).contains("; the heartbeat of provider-gone", "is stale");
    assertThat(table.out().lines()).hasSize(4).first().asString().startsWith("NAMESPACE");
  }

  @Test
  void withTooFewRightsItShowsWhatItCanReadAndNamesTheRest() {
    var readable = seed.create(Infrastructure.class, "type: acme");
    var hidden = seed.create(Network.class, SPECS.get(Network.class));
    seed.client()
        .load(
            new ByteArrayInputStream(
                """
                apiVersion: v1
                kind: ServiceAccount
                metadata: {name: reader}
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: Role
                metadata: {name: reader}
                rules:
                - {apiGroups: [extensions.gardener.cloud], resources: [infrastructures], verbs: [list]}
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: RoleBinding
                metadata: {name: reader}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
                subjects: [{kind: ServiceAccount, name: reader}]
                """
                    .getBytes(StandardCharsets.UTF_8)))
        .inNamespace(seed.namespace())
        .create();
    Path kubeconfig = LocalApiServer.shared().kubeconfigFor(seed.namespace(), "reader");

    Invocation run =
        await()
            .atMost(Duration.ofSeconds(60))
            .until(
                () -> status(kubeconfig, "-n", seed.namespace(), "-o", "json"),
                it -> !row(it, readable).isEmpty());

    assertThat(row(run, readable)).contains("not picked up").doesNotContain("does not exist");
    assertThat(row(run, hidden)).isEmpty();
    assertThat(run.err())
        .contains("could not list networks", "could not get clusters", "could not list leases");
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(status(kubeconfig, "-n", "a/b").exitCode()).isEqualTo(2);
  }

  private static <R extends ExtensionResource<?, ?>> R taken(
      Gardenlet shoot, Class<R> kind, String status) {
    R resource = shoot.create(kind, SPECS.getOrDefault(kind, "type: acme"));
    shoot.patch(resource, "metadata: {annotations: {gardener.cloud/operation: null}}");
    shoot.patchStatus(resource, status);
    return resource;
  }

  private AnyObject store(ResourceKind<AnyObject> kind, String name, String labels, String spec) {
    String json =
        "{\"metadata\": {\"name\": \"%s\", \"labels\": %s}, \"spec\": %s}"
            .formatted(name, labels, spec);
    return api.create(kind, seed.namespace(), Json.read(json, ObjectNode.class));
  }

  private void report(AnyObject object, String status) {
    api.send(
        "PATCH",
        object.resourceKind().orElseThrow().path(object.key()) + "/status",
        "application/merge-patch+json",
        "{\"status\": " + status + "}");
  }

  private static Invocation status(Path kubeconfig, String... flags) {
    return Invocation.of(
        Stream.concat(
                Stream.of("extension", "status", "--kubeconfig", kubeconfig), Stream.of(flags))
            .toArray());
  }

  /** The state and the reason; empty if the object is not listed. */
  private static String row(Invocation run, ExtensionResource<?, ?> resource) {
    return run.json()
        .valueStream()
        .filter(row -> row.get("kind").asText().equals(resource.getKind()))
        .filter(row -> row.get("namespace").asText().equals(resource.namespace()))
        .filter(row -> row.get("name").asText().equals(resource.name()))
        .map(row -> row.get("state").asText() + " " + row.get("reason").asText())
        .findFirst()
        .orElse("");
  }
}

package dev.trowel.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Bytes;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.ResourceManager.Health;
import dev.trowel.testkit.internal.Crds;
import dev.trowel.testkit.internal.StandInKinds;
import dev.trowel.testkit.internal.resources.Marks;
import dev.trowel.testkit.internal.resources.TokenRequestor;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;

/**
 * What extensions rely on in gardener-resource-manager. {@code ResourceManagerTest} runs these
 * tests against the kit's stand-in, and {@code tests/interop} against the real program. Where the
 * two disagree, the stand-in is wrong.
 */
abstract class ResourceManagerBehaviour {
  static final ResourceKind<AnyObject> DEPLOYMENTS = StandInKinds.of("apps", "Deployment");
  static final ResourceKind<AnyObject> RESOURCES = Crds.MANAGED_RESOURCES;
  static final String SEED = "class: seed";
  static final String UNIQUE =
      "labels: {resources.gardener.cloud/garbage-collectable-reference: 'true'}";

  /** Writes into the test's own namespace in the seed. */
  Deployer deployer;

  private int payloads;

  /** An administrator of the shoot. */
  abstract ApiClient shoot();

  /** Gives the Deployment {@code web} this health. */
  abstract void setHealth(Health health);

  abstract ConditionFactory await();

  @Test
  void itAppliesMarksAndReports() {
    deployer.deploy(
        "web", SEED + ", injectLabels: {team: a}", "---\n# empty\n" + deployment("web", "", ""));
    awaitApplied();
    setHealth(Health.HEALTHY);

    awaitReasons("ApplySucceeded", "ResourcesHealthy", "ResourcesRolledOut");
    AnyObject resource = get(RESOURCES, "web");
    assertThat(resource.finalizers())
        .containsExactly("resources.gardener.cloud/gardener-resource-manager-seed");
    assertThat(resource.field(Long.class, "status", "observedGeneration")).contains(1L);
    assertThat(resource.json().at("/status/resources").findValuesAsText("kind"))
        .containsExactly("Deployment");
    AnyObject web = get(DEPLOYMENTS, "web");
    assertThat(web.labels())
        .isEqualTo(Map.of("team", "a", "resources.gardener.cloud/managed-by", "gardener"));
    assertThat(web.json().at("/spec/template/metadata/labels/team").asText()).isEqualTo("a");
    assertThat(web.annotations()).containsEntry(Marks.ORIGIN, deployer.namespace() + "/web");
  }

  @Test
  void itReportsHealthAndProgressApart() {
    apply(deployment("web", "", ""));

    setHealth(Health.PROGRESSING);
    awaitReasons("ApplySucceeded", "ResourcesHealthy", "DeploymentProgressing");
    setHealth(Health.UNHEALTHY);
    awaitReasons("ApplySucceeded", "DeploymentUnhealthy", "ResourcesRolledOut");
  }

  @Test
  void aWorkloadMayBeExemptFromTheHealthCheck() {
    apply(deployment("web", annotated("skip-health-check"), ""));

    setHealth(Health.UNHEALTHY);

    awaitReasons("ApplySucceeded", "ResourcesHealthy", "ResourcesRolledOut");
  }

  @Test
  void inTheShootItServesOnlyItsNamespaces() {
    String map = "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: %s}}";
    deployer.deploy("web", "", map.formatted(deployer.namespace(), "kube-system"));
    awaitApplied();
    assertThat(shoot().exists(Kinds.CONFIG_MAPS, inKubeSystem())).isTrue();
    assertThat(get(RESOURCES, "web").finalizers())
        .containsExactly("resources.gardener.cloud/gardener-resource-manager");

    deployer.deploy("web", "", map.formatted("stray", "''"));

    await()
        .untilAsserted(
            () ->
                assertThat(get(RESOURCES, "web").json().at("/status/conditions").toString())
                    .contains("ApplyFailed", "default/stray", "unknown namespace"));
  }

  @Test
  void anAccessSecretGetsATokenWhoseAccountOutlivesIt() {
    deployer.patch(
        Kinds.SECRETS, "access", Deployer.ACCESS.replace("reader", deployer.namespace()));

    await().until(() -> TokenRequestor.tokenIn(get(Kinds.SECRETS, "access")).isPresent());
    AnyObject secret = get(Kinds.SECRETS, "access");
    String token = TokenRequestor.tokenIn(secret).orElseThrow();
    String review =
        Json.text(Map.of("spec", Map.of("token", token, "audiences", List.of("gardener"))));
    assertThat(
            shoot()
                .send(
                    "POST",
                    "/apis/authentication.k8s.io/v1/tokenreviews",
                    "application/json",
                    review))
        .contains("system:serviceaccount:kube-system:" + deployer.namespace());
    assertThat(secret.annotations())
        .containsKey("serviceaccount.resources.gardener.cloud/token-renew-timestamp");

    deployer.delete(Kinds.SECRETS, "access");
    deployer.patch(Kinds.SECRETS, "later", Deployer.ACCESS);
    await().until(() -> TokenRequestor.tokenIn(get(Kinds.SECRETS, "later")).isPresent());
    assertThat(deployer.find(Kinds.SECRETS, "access")).isEmpty();
    assertThat(shoot().exists(StandInKinds.SERVICE_ACCOUNTS, inKubeSystem())).isTrue();
  }

  @Test
  void itReadsBrotli() {
    byte[] text = deployer.configMap("packed", "").getBytes(UTF_8);
    // One uncompressed block, whose header holds its length, and then the empty last block.
    int header = (text.length - 1) << 4 | 1 << 20;
    byte[] start = {(byte) header, (byte) (header >> 8), (byte) (header >> 16)};
    deployer.secret("web", "data.yaml.br", Bytes.concat(start, text, new byte[] {3}));
    deployer.refer("web", SEED);

    awaitApplied();
    assertThat(configMaps()).containsExactly("packed");
  }

  @Test
  void othersLabelsStayUnlessForcedAndItsOwnGo() {
    apply(deployer.configMap("a", "labels: {old: x}"));
    deployer.patch(Kinds.CONFIG_MAPS, "a", "{metadata: {labels: {foreign: x}}, data: {drift: x}}");
    apply(deployer.configMap("a", "labels: {new: x}"));
    assertThat(get(Kinds.CONFIG_MAPS, "a").labels())
        .containsKeys("new", "foreign")
        .doesNotContainKey("old");
    assertThat(get(Kinds.CONFIG_MAPS, "a").json().has("data")).isFalse();

    deployer.patch(RESOURCES, "web", "spec: {forceOverwriteLabels: true}");
    await().until(() -> !get(Kinds.CONFIG_MAPS, "a").labels().containsKey("foreign"));
  }

  @Test
  void replicasStayIfUnsetPreservedOrAutoscaled() {
    String all =
        deployment("unset", "", "")
            + deployment("fixed", "", "replicas: 1")
            + deployment("preserved", annotated("preserve-replicas"), "replicas: 1")
            + deployment("scaled", "", "replicas: 1");
    deployer.patch(
        StandInKinds.AUTOSCALERS,
        "scaled",
        "spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name:"
            + " scaled}}");
    apply(all);
    List<String> names = List.of("unset", "fixed", "preserved", "scaled");
    names.forEach(name -> deployer.patch(DEPLOYMENTS, name, "spec: {replicas: 5}"));

    apply(all);

    assertThat(names)
        .map(name -> get(DEPLOYMENTS, name).json().at("/spec/replicas").asInt())
        .containsExactly(5, 1, 5, 5);
  }

  @Test
  void annotationsDecideWhatIsChangedAndDeleted() {
    String once = deployer.configMap("once", annotated("ignore"));
    apply(
        once
            + deployer.configMap("plain", "")
            + deployer.configMap("moved", "")
            + deployer.configMap("unique", UNIQUE)
            + deployer.configMap("kept", annotated("keep-object")));
    deployer.patch(Kinds.CONFIG_MAPS, "once", "data: {drift: x}");

    apply(
        once + deployer.configMap("moved", "annotations: {resources.gardener.cloud/mode: Ignore}"));
    assertThat(get(Kinds.CONFIG_MAPS, "once").json().has("data")).isTrue();
    deleteAndAwaitGone();

    assertThat(configMaps()).containsExactly("kept", "moved", "unique");
  }

  @Test
  void anInvalidUpdateFailsUnlessTheObjectMayBeMadeAnew() {
    apply(deployment("web", "", ""));
    String uid = get(DEPLOYMENTS, "web").uid();

    submit(deployment("web", "", "").replace("app: one", "app: two"));
    awaitReasons("ApplyFailed", "ChecksPending", "ChecksPending");

    apply(
        deployment("web", annotated("delete-on-invalid-update"), "")
            .replace("app: one", "app: two"));
    assertThat(get(DEPLOYMENTS, "web").uid()).isNotEqualTo(uid);
  }

  @Test
  void aMissingSecretAndABadDocumentAreReported() {
    deployer.refer("web", SEED);
    awaitReasons("CannotReadSecret");
    assertThat(get(RESOURCES, "web").field(Long.class, "status", "observedGeneration")).isEmpty();

    deployer.deploy(
        "web",
        SEED,
        deployer.configMap("a", "") + "---\nplain text\n" + deployer.configMap("b", ""));
    await().until(() -> reasons().contains("DecodingFailed"));
    assertThat(configMaps()).containsExactly("a", "b");

    submit("kind: Nameless");
    awaitReasons("ApplyFailed", "ChecksPending", "ChecksPending");
  }

  @Test
  void aDeletionNeedsNoSecretAndWaitsForTheObjects() {
    deployer.deploy("web", SEED, deployer.configMap("a", "finalizers: [example.com/hold]"));
    awaitApplied();
    deployer.delete(Kinds.SECRETS, "web");
    deployer.delete(RESOURCES, "web");
    awaitReasons("DeletionPending", "DeletionPending", "DeletionPending");

    deployer.patch(Kinds.CONFIG_MAPS, "a", "metadata: {finalizers: null}");
    await().until(() -> deployer.find(RESOURCES, "web").isEmpty());
  }

  @Test
  void keptObjectsAndEarlierPayloadsOutliveTheManagedResource() {
    apply(deployer.configMap("a", ""));
    apply(deployer.configMap("b", ""));
    deployer.patch(RESOURCES, "web", "spec: {keepObjects: true}");

    deleteAndAwaitGone();

    assertThat(configMaps()).containsExactly("b");
    assertThat(get(Kinds.SECRETS, "payload-1").finalizers()).isEmpty();
    assertThat(get(Kinds.SECRETS, "payload-2").finalizers()).isEmpty();
  }

  /** Has the ManagedResource {@code web} name a new Secret, as Trowel's components do. */
  void submit(String manifests) {
    String secret = "payload-" + ++payloads;
    deployer.secret(secret, "data.yaml", manifests.getBytes(UTF_8));
    deployer.patch(
        RESOURCES, "web", "spec: {secretRefs: [{name: %s}], %s}".formatted(secret, SEED));
  }

  void apply(String manifests) {
    submit(manifests);
    awaitApplied();
  }

  AnyObject get(ResourceKind<AnyObject> kind, String name) {
    return deployer.find(kind, name).orElseThrow();
  }

  void awaitReasons(String... reasons) {
    await().untilAsserted(() -> assertThat(reasons()).containsExactlyInAnyOrder(reasons));
  }

  String deployment(String name, String metadata, String replicas) {
    return """
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: %s, namespace: %s, %s}
    spec:
      %s
      selector: {matchLabels: {app: one}}
      template:
        metadata: {labels: {app: one}}
        spec: {containers: [{name: main, image: web}]}
    """
        .formatted(name, deployer.namespace(), metadata, replicas);
  }

  private void awaitApplied() {
    await()
        .untilAsserted(
            () -> {
              AnyObject resource = get(RESOURCES, "web");
              JsonNode status = resource.json().path("status");
              assertThat(status.findValuesAsText("reason"))
                  .as("%s", status)
                  .contains("ApplySucceeded");
              assertThat(status.path("observedGeneration").asLong())
                  .isEqualTo(resource.generation());
            });
  }

  private void deleteAndAwaitGone() {
    deployer.delete(RESOURCES, "web");
    await().until(() -> deployer.find(RESOURCES, "web").isEmpty());
  }

  private List<String> reasons() {
    return get(RESOURCES, "web").json().path("status").findValuesAsText("reason");
  }

  private List<String> configMaps() {
    return StandInKinds.list(deployer.api(), Kinds.CONFIG_MAPS, deployer.namespace()).stream()
        .map(AnyObject::name)
        .toList();
  }

  /** A name in the shoot that no other test has. */
  private ObjectKey inKubeSystem() {
    return new ObjectKey("kube-system", deployer.namespace());
  }

  private static String annotated(String name) {
    return "annotations: {resources.gardener.cloud/%s: 'true'}".formatted(name);
  }
}

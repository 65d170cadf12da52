package dev.trowel.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.primitives.Bytes;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.ResourceManager.Health;
import dev.trowel.testkit.internal.Crds;
import dev.trowel.testkit.internal.Kinds;
import dev.trowel.testkit.internal.resources.Marks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@WithSeed
class ResourceManagerTest {
  private static final ResourceKind<AnyObject> DEPLOYMENTS = Kinds.of("apps", "Deployment");
  private static final ResourceKind<AnyObject> RESOURCES = Crds.MANAGED_RESOURCES;
  private static final String SEED = "class: seed";
  private static final String UNIQUE =
      "labels: {resources.gardener.cloud/garbage-collectable-reference: 'true'}";

  private Deployer deployer;
  private ResourceManager manager;

  @BeforeEach
  void start(TestSeed seed) {
    deployer = new Deployer(seed.api, seed.namespace());
    manager = seed.resourceManager();
  }

  @Test
  void itAppliesMarksAndReportsByItself(TestSeed seed) {
    deployer.deploy(
        "web", SEED + ", injectLabels: {team: a}", "---\n# empty\n" + deployment("web", "", ""));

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
    assertThat(web.annotations()).containsEntry(Marks.ORIGIN, seed.namespace() + "/web");
    assertThat(seed.requests()).isEmpty();

    manager.sync();
    assertThat(get(DEPLOYMENTS, "web")).isEqualTo(web);
    assertThat(get(RESOURCES, "web")).isEqualTo(resource);
  }

  @Test
  void inTheShootItRefusesANamespaceThatItDoesNotServe() {
    deployer.deploy("web", "", "{apiVersion: v1, kind: ConfigMap, metadata: {name: stray}}");

    assertThat(manager.objectsInShoot()).isEmpty();
    assertThat(get(RESOURCES, "web").json().at("/status/conditions").toString())
        .contains("ApplyFailed", "default/stray", "unknown namespace");
  }

  @Test
  void itReadsBrotli() {
    byte[] text = deployer.configMap("packed", "").getBytes(UTF_8);
    // One uncompressed block, whose header holds its length, and then the empty last block.
    int header = (text.length - 1) << 4 | 1 << 20;
    byte[] start = {(byte) header, (byte) (header >> 8), (byte) (header >> 16)};
    deployer.secret("web", "data.yaml.br", Bytes.concat(start, text, new byte[] {3}));
    deployer.refer("web", SEED);

    assertThat(manager.objectsInSeed()).extracting(AnyObject::name).containsExactly("packed");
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

    deployer.refer("web", "forceOverwriteLabels: true");
    await().until(() -> !get(Kinds.CONFIG_MAPS, "a").labels().containsKey("foreign"));
  }

  @Test
  void replicasStayIfUnsetPreservedOrAutoscaled() {
    String all =
        deployment("unset", "", "")
            + deployment("fixed", "", "replicas: 1")
            + deployment("preserved", annotated("preserve-replicas"), "replicas: 1")
            + deployment("scaled", "", "replicas: 1");
    apply(all);
    deployer.patch(
        Kinds.AUTOSCALERS,
        "scaled",
        "spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name:"
            + " scaled}}");
    List<String> names = List.of("unset", "fixed", "preserved", "scaled");
    names.forEach(name -> deployer.patch(DEPLOYMENTS, name, "spec: {replicas: 5}"));

    manager.sync();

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
    deployer.delete(RESOURCES, "web");

    assertThat(manager.objectsInSeed())
        .extracting(AnyObject::name)
        .containsExactly("kept", "moved", "unique");
    assertThat(deployer.find(RESOURCES, "web")).isEmpty();
  }

  @Test
  void anInvalidUpdateFailsUnlessTheObjectMayBeMadeAnew() {
    apply(deployment("web", "", ""));
    String uid = get(DEPLOYMENTS, "web").uid();

    apply(deployment("web", "", "").replace("app: one", "app: two"));
    awaitReasons("ApplyFailed", "ChecksPending", "ChecksPending");

    apply(
        deployment("web", annotated("delete-on-invalid-update"), "")
            .replace("app: one", "app: two"));
    awaitReasons("ApplySucceeded", "ResourcesHealthy", "ResourcesRolledOut");
    assertThat(get(DEPLOYMENTS, "web").uid()).isNotEqualTo(uid);
  }

  @Test
  void aMissingSecretAndABadDocumentAreReported() {
    deployer.refer("web", SEED);
    awaitReasons("CannotReadSecret");
    assertThat(get(RESOURCES, "web").field(Long.class, "status", "observedGeneration")).isEmpty();

    deployer.secret(
        "web",
        "data.yaml",
        (deployer.configMap("a", "") + "---\nkind: Nameless\n" + deployer.configMap("b", ""))
            .getBytes(UTF_8));
    awaitReasons("DecodingFailed", "ResourcesHealthy", "ResourcesRolledOut");
    assertThat(manager.objectsInSeed()).extracting(AnyObject::name).containsExactly("a", "b");
  }

  @Test
  void aTestSetsHealthAndProgress() {
    apply(deployment("web", "", "") + deployer.configMap("a", annotated("skip-health-check")));

    manager.setHealth("ConfigMap", "a", Health.MISSING);
    manager.setHealth("Deployment", "web", Health.PROGRESSING);
    awaitReasons("ApplySucceeded", "ResourcesHealthy", "DeploymentProgressing");
    manager.setHealth("Deployment", "web", Health.UNHEALTHY);
    awaitReasons("ApplySucceeded", "DeploymentUnhealthy", "ResourcesRolledOut");
  }

  @Test
  void whilePausedItDoesNothing() {
    manager.pause();
    apply(deployer.configMap("a", ""));
    assertThat(manager.objectsInSeed()).isEmpty();

    manager.resume();
    assertThat(deployer.find(Kinds.CONFIG_MAPS, "a")).isPresent();
  }

  @Test
  void aDeletionNeedsNoSecretAndWaitsForTheObjects() {
    apply(deployer.configMap("a", "finalizers: [example.com/hold]"));
    deployer.delete(Kinds.SECRETS, "web");
    deployer.delete(RESOURCES, "web");
    awaitReasons("DeletionPending", "DeletionPending", "DeletionPending");

    deployer.patch(Kinds.CONFIG_MAPS, "a", "metadata: {finalizers: null}");
    await().until(() -> deployer.find(RESOURCES, "web").isEmpty());
  }

  @Test
  void keptObjectsOutliveTheirManagedResourceButNotTheTest(TestSeed seed) {
    deployer.deploy("web", SEED + ", keepObjects: true", deployer.configMap("a", ""));
    manager.sync();
    deployer.delete(RESOURCES, "web");
    assertThat(manager.objectsInSeed()).hasSize(1);

    seed.close();
    assertThat(deployer.find(Kinds.CONFIG_MAPS, "a")).isEmpty();
  }

  @Test
  void theCollectorTakesOnlyOldUniqueObjectsThatNothingRefersTo() {
    String reference = "annotations: {reference.resources.gardener.cloud/configmap-1234abcd: used}";
    apply(
        deployment("web", reference, "")
            + deployer.configMap("used", UNIQUE)
            + deployer.configMap("plain", ""));
    deployer.patch(Kinds.SECRETS, "used", "metadata: {%s}".formatted(UNIQUE));

    manager.collectGarbage(Duration.ofMinutes(10));
    assertThat(deployer.find(Kinds.SECRETS, "used")).isPresent();
    manager.collectGarbage();
    assertThat(deployer.find(Kinds.SECRETS, "used")).isEmpty();
    assertThat(manager.objectsInSeed()).hasSize(3);
  }

  private void apply(String manifests) {
    deployer.deploy("web", SEED, manifests);
    manager.sync();
  }

  private AnyObject get(ResourceKind<AnyObject> kind, String name) {
    return deployer.find(kind, name).orElseThrow();
  }

  private void awaitReasons(String... reasons) {
    await()
        .pollInterval(Duration.ofMillis(10))
        .untilAsserted(
            () ->
                assertThat(get(RESOURCES, "web").json().path("status").findValuesAsText("reason"))
                    .containsExactlyInAnyOrder(reasons));
  }

  private static String annotated(String name) {
    return "annotations: {resources.gardener.cloud/%s: 'true'}".formatted(name);
  }

  private String deployment(String name, String metadata, String replicas) {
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
}

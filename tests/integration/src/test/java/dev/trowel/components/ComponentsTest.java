package dev.trowel.components;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.components.checksum.Checksums;
import dev.trowel.components.image.ImageVector;
import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.components.managed.ManagedResource;
import dev.trowel.components.managed.ManagedResources;
import dev.trowel.core.SecretData;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.client.Writer;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.manifest.ManifestReader;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.kinds.Extension;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.FakeContext;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * No resource manager runs here. A test reports in its place, and a wait that fails is an error.
 */
@WithSeed
class ComponentsTest {
  private static final Duration ONE_LOOK = Duration.ofMillis(1);
  private static final String AWAKE = "{}";
  private static final String ASLEEP = "spec: {shoot: {spec: {hibernation: {enabled: true}}}}";

  private static final Components<Extension> BARE =
      Components.<Extension>named("acme").secretsManager(it -> it.keys(ComponentsTest::smallKey));
  private static final Component<Extension> SERVER =
      inSeed("server", (extension, shoot) -> List.of(server(shoot)));
  private static final Component<Extension> TRUST =
      inShoot("trust", (extension, shoot) -> List.of(config("trust", shoot.bundle("acme"))));
  private static final Components<Extension> ACME =
      BARE.shootAccess("acme").serverCertificate("acme").with(SERVER).with(TRUST);

  @Group("operator.gardener.cloud")
  @Version("v1alpha1")
  static final class Garden extends GenericKubernetesResource {}

  private TestSeed seed;
  private KubernetesClient recorded;
  private ApiClient admin;
  private int seen;

  @BeforeEach
  void connect(TestSeed given) {
    seed = given;
    seed.install(ManagedResource.class);
    admin = ApiClient.of(seed.client());
    recorded = seed.faults().newClient(LocalApiServer.shared());
  }

  @AfterEach
  void disconnect() {
    recorded.close();
  }

  @Test
  void badInputIsNamedBeforeAnythingIsWritten() {
    Map<String, Renderer<Extension>> faults =
        Map.of(
            "twin", (extension, shoot) -> List.of(config("twin", "a"), config("twin", "b")),
            "huge", (extension, shoot) -> List.of(config("huge", "x".repeat(1 << 20))),
            "no-image", (extension, shoot) -> List.of(config("a", shoot.image("no-image"))),
            "no-cert", (extension, shoot) -> List.of(config("a", shoot.bundle("no-cert"))),
            "Deployment", (extension, shoot) -> List.of(server(shoot)),
            "rbac.yaml",
                (extension, shoot) -> List.of(shoot.load("declared/rbac.yaml", ConfigMap.class)));

    faults.forEach(
        (named, bad) ->
            assertThatThrownBy(() -> onCluster(AWAKE).run(ACME.with(inSeed("bad", bad))::reconcile))
                .hasMessageContaining(named));

    assertThat(writes()).isEmpty();
  }

  @Test
  void allIsAppliedBeforeTheFirstWaitAndTheShootNeedNotBeHealthy() throws Exception {
    assertThatThrownBy(() -> onCluster(AWAKE).run(ACME::reconcile)).hasMessageContaining("/server");
    report("server", true, false);
    assertThatThrownBy(() -> onCluster(AWAKE).run(ACME::reconcile)).hasMessageContaining("/trust");
    report("trust", false, false);
    writes();

    onCluster(AWAKE).run(ACME::reconcile);

    assertThat(writes()).isEmpty();
    AnyObject server = objects("server").get(0);
    assertThat(server.namespace()).isEqualTo(seed.namespace());
    assertThat(server.annotations().values())
        .contains(certificateSecret(), "shoot-access-acme", "generic-token-kubeconfig");
    assertThat(generated()).contains(certificateSecret());
    assertThat(objects("trust").get(0).namespace()).isEqualTo("kube-system");
  }

  @Test
  void theOldCaIsGivenUpOnlyAfterTheServerHasRolled() throws Exception {
    settle(ACME, AWAKE);
    String oldCertificate = certificateSecret();
    settle(ACME, rotation("Preparing"));
    assertThat(trusted()).isEqualTo(2);

    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(() -> onCluster(rotation("Completing")).run(ACME::reconcile))
          .hasMessageContaining("/server");
      report("server", true, false);
    }
    assertThat(certificateSecret()).isNotEqualTo(oldCertificate);
    assertThat(trusted()).isEqualTo(2);
    assertThat(generated()).contains(oldCertificate);

    settle(ACME, rotation("Completing"));
    assertThat(trusted()).isOne();
    assertThat(generated()).hasSize(3).doesNotContain(oldCertificate);
  }

  @Test
  @Tag("slow")
  void inHibernationNothingWaitsForTheShoot() throws Exception {
    assertThatThrownBy(() -> onCluster(ASLEEP).run(ACME::reconcile))
        .hasMessageContaining("/server");
    report("server", true, true);
    onCluster(ASLEEP).run(ACME::reconcile);
    assertThat(objects("server").get(0).field(Integer.class, "spec", "replicas")).contains(0);
    hold("trust");

    onCluster(ASLEEP).run(ACME::migrate);
    onCluster(ASLEEP).run(ACME::delete);

    assertThat(find("server")).isEmpty();
    assertThat(generated()).isEmpty();
    settle(ACME, ASLEEP); // It is enabled again, with the shoot's ManagedResource still going.
    assertThat(find("trust").orElseThrow().isDeleting()).isTrue();
  }

  @Test
  void theRuleForScalingDownCanBeReplaced() throws Exception {
    settle(ACME.scaledDownWhen((extension, context) -> false), ASLEEP);

    assertThat(objects("server").get(0).field(Integer.class, "spec", "replicas")).contains(2);
  }

  @Test
  void aDeletionWaitsForTheShootBeforeItTouchesTheSeedUnlessItIsForced() throws Exception {
    settle(ACME, AWAKE);
    hold("trust");

    assertThatThrownBy(() -> onCluster(AWAKE).run(ACME::delete)).hasMessageContaining("/trust");
    assertThat(find("server")).isPresent();
    assertThat(generated()).hasSize(3);

    onCluster(AWAKE).run(ACME::forceDelete);
    assertThat(find("server")).isEmpty();
    assertThat(generated()).isEmpty();
    assertThat(secret("shoot-access-acme")).isEmpty();
  }

  @Test
  void stagesAndWaitsOfADeletionCanBeChosen() throws Exception {
    Renderer<Extension> nothing = (extension, shoot) -> List.of();
    Components<Extension> staged =
        BARE.with(inSeed("config", nothing))
            .with(inSeed("plane", nothing).withDeletionWait(Duration.ZERO))
            .with(inShoot("crds", nothing).deletedInStage(-1))
            .with(inShoot("classes", nothing));
    settle(staged, AWAKE);
    hold("plane");
    writes();

    onCluster(AWAKE).run(staged::delete);

    assertThat(writes())
        .filteredOn(request -> request.path().contains("/managedresources/"))
        .map(request -> request.path().replaceFirst(".*/", ""))
        .containsExactly("crds", "classes", "plane", "config");
  }

  @Test
  void aMigrationKeepsTheShootsObjectsAndTheCa() throws Exception {
    settle(ACME, AWAKE);
    hold("trust");
    hold("server");
    Components<Extension> unawaited =
        BARE.shootAccess("acme")
            .serverCertificate("acme")
            .with(SERVER.withDeletionWait(Duration.ZERO))
            .with(TRUST.withDeletionWait(Duration.ZERO));

    onCluster(AWAKE).run(unawaited::migrate);

    assertThat(find("trust").orElseThrow()).matches(it -> it.isDeleting() && it.keepsObjects());
    assertThat(find("server").orElseThrow()).matches(it -> it.isDeleting() && !it.keepsObjects());
    assertThat(generated()).hasSize(3);
    assertThat(secret("shoot-access-acme")).isEmpty();
  }

  @Test
  void withoutAClusterTheShootIsLeftOutAndTheClassesDoNotMeet() throws Exception {
    Components<Extension> components =
        BARE.shootAccess("acme").serverCertificate("acme").inShoot("declared/rbac.yaml");

    context("{type: acme, class: seed}").run(components::reconcile);
    context("{type: acme, class: garden}").run(components::reconcile);
    assertThat(generated()).hasSize(6);
    assertThat(writes()).allMatch(request -> request.body().contains("secrets-manager"));

    context("{type: acme, class: seed}").run(components::delete);
    assertThat(generated()).hasSize(3).anyMatch(it -> it.startsWith("ca-extension-acme-garden-"));
  }

  @Test
  @Tag("slow")
  void theClassGardenFollowsTheGardensRotation() throws Exception {
    Components<Extension> components = BARE.serverCertificate("acme");
    seed.install(Garden.class);
    context("{type: acme, class: garden}").run(components::reconcile);
    AnyObject garden =
        admin.create(
            ResourceKind.untyped(Garden.class),
            "",
            Json.read("{\"metadata\": {\"name\": \"garden\"}}", ObjectNode.class));
    try {
      admin
          .writer(garden)
          .editStatusJson(
              Writer.Guard.VERSION,
              status ->
                  status
                      .withObject("/credentials/rotation/certificateAuthorities")
                      .put("phase", "Preparing")
                      .put("lastInitiationTime", "2026-01-01T00:00:00Z"));

      context("{type: acme, class: garden}").run(components::reconcile);
    } finally {
      admin.delete(garden);
    }

    assertThat(generated()).filteredOn(name -> name.matches("ca-(?!.*bundle).*")).hasSize(2);
  }

  @Test
  void filesGoToTheUsualManagedResourceAndAnIdentityCanBeChosen() throws Exception {
    onCluster(ASLEEP)
        .run(BARE.identity("go").serverCertificate("a").inShoot("declared/rbac.yaml")::reconcile);

    assertThat(objects("extension-acme-shoot"))
        .map(object -> object.getKind() + " " + object.namespace())
        .containsExactlyInAnyOrder("ClusterRole ", "ServiceAccount kube-system");
    assertThat(secret(generated().get(0)).orElseThrow().labels())
        .containsEntry("manager-identity", "go");
  }

  @Test
  void imagesFitTheClusterThatRunsThem() throws Exception {
    Renderer<Extension> image = (extension, shoot) -> List.of(config("a", shoot.image("a")));
    ImageVector images =
        ImageVector.parse(
            "images",
            """
            images:
            - {name: a, ref: "r/a:other", runtimeVersion: 1.31.x, targetVersion: 1.31.x}
            - {name: a, ref: "r/a:seed", runtimeVersion: 1.31.x, targetVersion: 1.34.x}
            - {name: a, ref: "r/a:shoot", runtimeVersion: 1.34.x, targetVersion: 1.34.x}
            """);

    settle(
        BARE.images(images).with(inSeed("here", image)).with(inShoot("there", image)),
        "spec: {seed: {status: {kubernetesVersion: v1.31.2}}}");

    assertThat(value("here")).isEqualTo("r/a:seed");
    assertThat(value("there")).isEqualTo("r/a:shoot");
  }

  @Test
  void checksumsPreferWhatIsRenderedAndIgnoreARenewedToken() throws Exception {
    ConfigMap fresh = config("settings", "new");
    seed.client().resource(config("settings", "stale")).inNamespace(seed.namespace()).create();
    SecretBuilder identity =
        new SecretBuilder()
            .withNewMetadata()
            .withName("identity")
            .addToLabels("security.gardener.cloud/purpose", "workload-identity-token-requestor")
            .endMetadata()
            .addToData("config", "e30=");
    String withoutToken = Checksums.of(identity.build());
    seed.client()
        .resource(identity.addToData("token", "dA==").build())
        .inNamespace(seed.namespace())
        .create();
    Renderer<Extension> sums =
        (extension, shoot) ->
            List.of(
                config(
                    "sums",
                    List.of(
                            shoot.configMapChecksum("settings").orElse("none"),
                            shoot.secretChecksum("identity").orElse("none"),
                            shoot.secretChecksum("absent").orElse("none"))
                        .toString()));

    settle(
        BARE.with(inSeed("config", (extension, shoot) -> List.of(fresh)))
            .with(inSeed("plane", sums)),
        AWAKE);

    assertThat(value("plane"))
        .isEqualTo(List.of(Checksums.of(fresh), withoutToken, "none").toString());
  }

  private static Component<Extension> inSeed(String name, Renderer<Extension> renderer) {
    return impatient(ManagedObjects.forSeed(name), renderer);
  }

  private static Component<Extension> inShoot(String name, Renderer<Extension> renderer) {
    return impatient(ManagedObjects.forShoot(name, "acme"), renderer);
  }

  private static Component<Extension> impatient(ManagedObjects form, Renderer<Extension> renderer) {
    return Component.of(form, renderer).withReadinessWait(ONE_LOOK).withDeletionWait(ONE_LOOK);
  }

  private static Deployment server(Rendering shoot) {
    Deployment deployment =
        new DeploymentBuilder()
            .withNewMetadata()
            .withName("acme")
            .endMetadata()
            .withNewSpec()
            .withReplicas(shoot.replicas(2))
            .withNewTemplate()
            .withNewSpec()
            .addNewContainer()
            .withName("acme")
            .endContainer()
            .addNewVolume()
            .withName("tls")
            .withNewSecret()
            .withSecretName(shoot.certificateSecret("acme"))
            .endSecret()
            .endVolume()
            .endSpec()
            .endTemplate()
            .endSpec()
            .build();
    shoot.injectKubeconfig(deployment.getSpec().getTemplate().getSpec(), "acme");
    return deployment;
  }

  private static ConfigMap config(String name, String value) {
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withName(name)
        .endMetadata()
        .addToData("value", value)
        .build();
  }

  private static String rotation(String phase) {
    return """
    spec: {shoot: {status: {credentials: {rotation: {certificateAuthorities:
      {phase: %s, lastInitiationTime: "2026-01-01T00:00:00Z"}}}}}}\
    """
        .formatted(phase);
  }

  private static KeyPair smallKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(1024);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private FakeContext<Extension> context(String spec) {
    return FakeContext.of(Extension.class, spec)
        .patch("metadata: {namespace: %s}".formatted(seed.namespace()))
        .withSeedClient(recorded);
  }

  private FakeContext<Extension> onCluster(String cluster) {
    return context("type: acme").withCluster(cluster);
  }

  /** Reconciles, and reports everything as rolled out, until that succeeds. */
  private void settle(Components<Extension> components, String cluster) throws Exception {
    for (int failures = 0; ; failures++) {
      try {
        onCluster(cluster).run(components::reconcile);
        return;
      } catch (ExtensionException e) {
        if (failures == 2) {
          throw e;
        }
        admin
            .list(Source.all(ManagedResource.class).in(seed.namespace()))
            .forEach(each -> report(each.name(), true, true));
      }
    }
  }

  private void report(String name, boolean healthy, boolean rolledOut) {
    ManagedResource resource = find(name).orElseThrow();
    JsonNode conditions =
        Json.tree(
            List.of(
                condition("ResourcesApplied", true),
                condition("ResourcesHealthy", healthy),
                condition("ResourcesProgressing", !rolledOut)));
    admin
        .writer(resource)
        .editStatusJson(
            Writer.Guard.VERSION,
            status ->
                status
                    .put("observedGeneration", resource.generation())
                    .set("conditions", conditions));
  }

  private static Map<String, String> condition(String type, boolean holds) {
    String time = "2026-01-01T00:00:00Z";
    return Map.of(
        "type",
        type,
        "status",
        holds ? "True" : "False",
        "reason",
        "Reported",
        "message",
        "as the test says",
        "lastTransitionTime",
        time,
        "lastUpdateTime",
        time);
  }

  private void hold(String name) {
    admin.writer(find(name).orElseThrow()).addFinalizer("trowel.dev/test");
  }

  private Optional<ManagedResource> find(String name) {
    return ManagedResources.in(admin, seed.namespace()).find(name);
  }

  private Optional<SecretData> secret(String name) {
    return SecretData.read(admin, new ObjectKey(seed.namespace(), name));
  }

  private List<AnyObject> objects(String name) {
    byte[] yaml =
        secret(find(name).orElseThrow().secretNames().get(0)).orElseThrow().bytes("data.yaml");
    List<AnyObject> objects = new ArrayList<>();
    ManifestReader.parse(
        name,
        new ByteArrayInputStream(yaml),
        manifest -> objects.add(AnyObject.of(manifest.json())));
    return objects;
  }

  private String value(String name) {
    return objects(name).get(0).json().at("/data/value").asText();
  }

  private long trusted() {
    return value("trust").lines().filter(line -> line.contains("BEGIN CERTIFICATE")).count();
  }

  private String certificateSecret() {
    JsonNode deployment = objects("server").get(0).json();
    return deployment.at("/spec/template/spec/volumes/0/secret/secretName").asText();
  }

  private List<String> generated() {
    return seed
        .client()
        .secrets()
        .inNamespace(seed.namespace())
        .withLabel("managed-by", "secrets-manager")
        .list()
        .getItems()
        .stream()
        .map(secret -> secret.getMetadata().getName())
        .toList();
  }

  /** The writes since the last call. */
  private List<ApiRequest> writes() {
    List<ApiRequest> all = seed.faults().requests();
    List<ApiRequest> fresh = all.subList(seen, all.size());
    seen = all.size();
    return fresh.stream().filter(ApiRequest::isWrite).toList();
  }
}

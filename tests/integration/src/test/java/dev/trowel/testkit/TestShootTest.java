package dev.trowel.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.SecretData;
import dev.trowel.core.internal.shared.crd.OpenCrds;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.core.shoot.ShootClients;
import dev.trowel.testkit.internal.Crds;
import dev.trowel.testkit.internal.resources.TokenRequestor;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@WithSeed
@Tag("slow")
class TestShootTest {
  private static final String ACCESS = "shoot-access-reader";
  private static final String RENEWAL =
      "serviceaccount.resources.gardener.cloud/token-renew-timestamp";
  private static final String OWN_KIND =
      """
      {apiVersion: example.com/v1, kind: Thing, metadata: {name: one, namespace: own}}
      ---
      {apiVersion: v1, kind: Namespace, metadata: {name: own}}
      ---
      {apiVersion: v1, kind: ConfigMap, metadata: {name: homeless}}
      ---
      """
          + OpenCrds.of(
              ResourceKind.untyped("example.com", "v1", "Thing", "things", true), false, List.of());

  private Deployer deployer;

  @BeforeEach
  void start(TestSeed seed) {
    deployer = new Deployer(seed.api, seed.namespace());
    seed.resourceManager().serveNamespaces("default", "own");
  }

  @Test
  void aComponentsTokenMayDoWhatItsRolesAllow(TestSeed seed) {
    deployer.deploy("reader", "", Deployer.READER);
    deployer.patch(Kinds.SECRETS, ACCESS, Deployer.ACCESS);

    KubernetesClient component = seed.shoot().clientOf(ACCESS);

    await().ignoreExceptions().until(() -> component.nodes().list().getItems().isEmpty());
    assertThatThrownBy(() -> component.secrets().inNamespace("kube-system").list())
        .hasMessageContaining("system:serviceaccount:kube-system:reader");
    assertThat(seed.client().rbac().clusterRoles().withName("reader").get()).isNull();
  }

  @Test
  void aTokenIsRenewedOnlyWhenDue(TestSeed seed) {
    deployer.patch(Kinds.SECRETS, ACCESS, Deployer.ACCESS);
    seed.resourceManager().sync();
    AnyObject first = secret(ACCESS);
    assertThat(Duration.between(Instant.now(), Instant.parse(first.annotations().get(RENEWAL))))
        .isBetween(Duration.ofMinutes(570), Duration.ofMinutes(576));
    seed.resourceManager().sync();
    assertThat(secret(ACCESS)).isEqualTo(first);

    deployer.patch(Kinds.SECRETS, ACCESS, "metadata: {annotations: {%s: null}}".formatted(RENEWAL));
    await()
        .until(() -> !TokenRequestor.tokenIn(secret(ACCESS)).equals(TokenRequestor.tokenIn(first)));
  }

  @Test
  void aTokenGoesIntoAKubeconfigOrATargetSecret(TestSeed seed) {
    deployer.secret(
        ACCESS,
        "kubeconfig",
        "{current-context: c, contexts: [{name: c, context: {user: u}}], users: [{name: u}]}"
            .getBytes(UTF_8));
    deployer.patch(Kinds.SECRETS, ACCESS, Deployer.ACCESS);
    deployer.patch(
        Kinds.SECRETS,
        "far",
        Deployer.ACCESS
            + "    token-requestor.resources.gardener.cloud/target-secret-name: near\n"
            + "    token-requestor.resources.gardener.cloud/target-secret-namespace: default\n");
    seed.resourceManager().sync();

    assertThat(SecretData.of(secret(ACCESS)).keys()).containsExactly("kubeconfig");
    assertThat(SecretData.of(secret(ACCESS)).text("kubeconfig")).containsPattern("token: \"?ey");
    assertThat(SecretData.of(secret("far")).keys()).isEmpty();
    assertThat(
            seed.shoot().client().secrets().inNamespace("default").withName("near").get().getData())
        .containsKey("token");
  }

  @Test
  void extensionsReachTheShootThroughTheInjector(TestSeed seed) {
    seed.shoot();
    try (KubernetesClient shoot = ShootClients.using(seed.client()).open(seed.namespace())) {
      assertThat(shoot.namespaces().list().getItems()).hasSize(4);
    }
    assertThat(seed.requests()).extracting(ApiRequest::path).containsExactly("/api/v1/namespaces");
  }

  @Test
  void theNextShootFindsNothingOfTheLast(TestSeed seed) {
    deployer.deploy("all", "", OWN_KIND);
    await().until(() -> seed.resourceManager().objectsInShoot().size() == 4);
    KubernetesClient server = seed.shoot().client();
    assertThat(server.configMaps().inNamespace("default").withName("homeless").get()).isNotNull();
    server.rbac().clusterRoles().withName("view").delete();
    seed.close();

    try (TestSeed next = new TestSeed()) {
      assertThat(next.shoot().client()).isSameAs(server);
      assertThat(server.namespaces().withName("own").get()).isNull();
      assertThat(server.configMaps().inNamespace("default").withName("homeless").get()).isNull();
      assertThat(server.rbac().clusterRoles().withName("view").get()).isNotNull();

      Deployer again = new Deployer(next.api, next.namespace());
      next.resourceManager().serveNamespaces("default", "own");
      again.deploy("all", "", OWN_KIND);
      await().until(() -> next.resourceManager().objectsInShoot().size() == 4);
      again.delete(Crds.MANAGED_RESOURCES, "all");
      await().until(() -> again.find(Crds.MANAGED_RESOURCES, "all").isEmpty());
    }
  }

  @Test
  void nothingReachesAHibernatedShoot(TestSeed seed) {
    seed.hibernate();
    deployer.deploy("reader", "", Deployer.READER);
    assertThat(seed.resourceManager().objectsInShoot()).isEmpty();

    seed.wakeUp();
    await()
        .until(() -> seed.shoot().client().rbac().clusterRoles().withName("reader").get() != null);
  }

  @Test
  void aRotationReplacesTheGenericKubeconfig(TestSeed seed) {
    seed.shoot();
    assertThatThrownBy(() -> seed.rotateCa(CaRotation.COMPLETING))
        .hasMessageContaining("begins with PREPARING");
    String before = "generic-token-kubeconfig";
    Set<String> times = new HashSet<>();
    for (int round = 1; round <= 2; round++) {
      for (CaRotation phase : CaRotation.values()) {
        seed.rotateCa(phase);

        Cluster cluster = seed.cluster().orElseThrow();
        JsonNode rotation =
            cluster.json().at("/spec/shoot/status/credentials/rotation/certificateAuthorities");
        times.add(rotation.path("lastInitiationTime").asText());
        assertThat(times).hasSize(round);
        assertThat(rotation.path("phase").asText()).isEqualToIgnoringCase(phase.name());
        String name =
            cluster.annotations().get("generic-token-kubeconfig.secret.gardener.cloud/name");
        assertThat(SecretData.of(secret(name)).text("kubeconfig")).contains("tokenFile");
        assertThat(deployer.find(Kinds.SECRETS, before).isPresent())
            .isEqualTo(phase.changesBundle());
        before = phase.changesBundle() ? before : name;
      }
    }
  }

  private AnyObject secret(String name) {
    return deployer.find(Kinds.SECRETS, name).orElseThrow();
  }
}

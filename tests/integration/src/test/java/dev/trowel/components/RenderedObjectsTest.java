package dev.trowel.components;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.components.access.ShootAccess;
import dev.trowel.components.checksum.Unique;
import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.components.managed.ManagedResources;
import dev.trowel.components.secrets.CaSpec;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.kinds.Extension;
import dev.trowel.testkit.ResourceManager.Health;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What arrives in the clusters for what a renderer returns. */
@WithSeed
class RenderedObjectsTest extends DeclarationStories {
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  private static final Components<Extension> ACME = named("acme");

  @Test
  void eachContainerGetsItsOwnTokenAndThePodTheLabelsToUseIt() throws Exception {
    Renderer<Extension> sidecars =
        (extension, shoot) -> {
          Deployment deployment = shoot.load("declared/references.yaml", Deployment.class);
          PodSpec pod = deployment.getSpec().getTemplate().getSpec();
          shoot.injectKubeconfig(pod, "provisioner", "provisioner");
          shoot.injectKubeconfig(pod, "resizer", "resizer");
          return List.of(deployment);
        };

    call().run(ACME.shootAccess("provisioner").shootAccess("resizer").inSeed(sidecars)::reconcile);

    JsonNode pods = inSeed().json().at("/spec/template");
    assertThat(pods.at("/metadata/labels").propertyStream())
        .map(label -> label.getKey() + "=" + label.getValue().asText())
        .contains(
            "networking.gardener.cloud/to-dns=allowed",
            "networking.resources.gardener.cloud/to-kube-apiserver-tcp-443=allowed");
    for (int i = 0; i < 2; i++) {
      JsonNode container = pods.at("/spec/containers/" + i);
      JsonNode volume = pods.at("/spec/volumes/" + i);
      assertThat(container.at("/volumeMounts").findValuesAsText("name"))
          .containsExactly(volume.path("name").asText());
      assertThat(volume.at("/projected/sources/1/secret/name").asText())
          .isEqualTo("shoot-access-" + container.path("name").asText());
    }
  }

  @Test
  void aReferenceThatTheAuthorWroteStaysAndAPodWithoutAKubeconfigGetsNoNetwork() throws Exception {
    call().run(ACME.inSeed("declared/references.yaml")::reconcile);

    assertThat(inSeed().annotations()).containsValue("settings-3156361d");
    assertThat(inSeed().json().toString()).doesNotContain("networking.");
  }

  @Test
  void aRendererThatReturnsNullIsNamed() {
    for (Renderer<Extension> faulty :
        List.<Renderer<Extension>>of(
            (extension, shoot) -> null, (extension, shoot) -> Arrays.asList((ConfigMap) null))) {
      assertThatThrownBy(() -> call().run(ACME.inSeed(faulty)::reconcile))
          .hasMessageContainingAll("extension-acme-seed", "renderer", "null");
      assertThatThrownBy(
              () ->
                  call()
                      .run(
                          ACME.with(Component.of(ManagedObjects.forSeed("own"), faulty))
                              ::reconcile))
          .hasMessageContainingAll("own", "renderer", "null");
    }
  }

  @Test
  void aNamespaceThatTheShootsResourceManagerDoesNotServeIsRefusedBeforeAnyWrite() {
    Components<Extension> others = ACME.shootAccess("acme").inSeed(configMaps("a"));

    assertThatThrownBy(() -> call().run(others.inShoot(inDefault())::reconcile))
        .hasMessageContainingAll("ConfigMap default/stray", "kube-system");
    assertThatThrownBy(
            () ->
                call()
                    .run(
                        others.shootAccess(ShootAccess.named("b").withTargetSecret("default", "t"))
                            ::reconcile))
        .hasMessageContainingAll("shoot-access-b", "default/t");
    assertThatThrownBy(
            () ->
                ManagedResources.in(admin, seed.namespace())
                    .apply(ManagedObjects.named("plain").with(configMap("bare", ""))))
        .hasMessageContainingAll("ConfigMap bare", "default");

    assertThat(managedResources()).isEmpty();
    assertThat(accessSecrets()).isEmpty();
  }

  @Test
  void aNamespaceThatIsDeclaredAsServedGetsItsObjects() throws Exception {
    seed.resourceManager().serveNamespaces("default");
    ShootAccess access = ShootAccess.named("b").withTargetSecret("default", "t");

    call()
        .run(ACME.servedNamespaces("default").shootAccess(access).inShoot(inDefault())::reconcile);

    assertThat(deployed()).containsOnlyKeys("stray");
    assertThat(seed.shoot().client().secrets().inNamespace("default").withName("t").get())
        .isNotNull();
  }

  @Test
  void aWorkloadWithoutComponentsKeepsItsUniqueConfigMapAndGetsItsNetworkLabels() {
    ConfigMap unique =
        Unique.of(
            configMap("settings", "a")
                .edit()
                .editMetadata()
                .withNamespace(seed.namespace())
                .and()
                .build());
    Deployment deployment =
        new KubernetesSerialization()
            .unmarshal(
                getClass().getResourceAsStream("/declared/references.yaml"), Deployment.class);
    deployment.getMetadata().setNamespace(seed.namespace());
    PodSpec pod = deployment.getSpec().getTemplate().getSpec();
    pod.getVolumes()
        .add(
            new VolumeBuilder()
                .withName("settings")
                .withNewConfigMap()
                .withName(unique.getMetadata().getName())
                .and()
                .build());
    ShootAccess.named("acme").inject(pod, call().cluster());

    ManagedResources.in(admin, seed.namespace())
        .apply(ManagedObjects.forSeed("plain").with(unique, deployment));
    seed.resourceManager().sync();
    seed.resourceManager().collectGarbage();

    assertThat(deployed()).containsOnlyKeys("reader", unique.getMetadata().getName());
    assertThat(seed.resourceManager().objectsInSeed())
        .anyMatch(object -> object.json().toString().contains("to-kube-apiserver-tcp-443"));
  }

  @Test
  @Tag("slow")
  void everyBundleKeepsARotatedCaUntilItsServerHasRolled() throws Exception {
    Components<Extension> server = serverAndBundles(ACME);
    call().run(server::reconcile);
    call("acme", rotation("Preparing")).run(server::reconcile);
    seed.resourceManager().setHealth("ConfigMap", "server", Health.PROGRESSING);

    assertThatThrownBy(() -> call("acme", rotation("Completing")).run(server::reconcile))
        .hasMessageContaining("progressing");
    assertThat(trusted()).containsExactly(2L, 2L);

    seed.resourceManager().setHealth("ConfigMap", "server", Health.HEALTHY);
    call("acme", rotation("Completing")).run(server::reconcile);
    assertThat(trusted()).containsExactly(1L, 1L);
    assertThat(certificates()).hasSize(3);
  }

  @Test
  @Tag("slow")
  void everyBundleKeepsARenewedCaUntilItsServerHasRolled() throws Exception {
    Components<Extension> server =
        serverAndBundles(
            ACME.ca(
                CaSpec.named("ca-extension-acme").validity(Duration.ofDays(100)).renewingItself()));
    call().run(onDay(0, server)::reconcile);
    call().run(onDay(81, server)::reconcile);
    seed.resourceManager().setHealth("ConfigMap", "server", Health.PROGRESSING);

    assertThatThrownBy(() -> call().run(onDay(83, server)::reconcile))
        .hasMessageContaining("progressing");
    assertThat(trusted()).containsExactly(2L, 2L);

    seed.resourceManager().setHealth("ConfigMap", "server", Health.HEALTHY);
    call().run(onDay(83, server)::reconcile);
    assertThat(trusted()).containsExactly(1L, 1L);
  }

  private static Renderer<Extension> inDefault() {
    return (extension, shoot) ->
        List.of(
            configMap("stray", "").edit().editMetadata().withNamespace("default").and().build());
  }

  private static Components<Extension> serverAndBundles(Components<Extension> base) {
    Renderer<Extension> bundle =
        (extension, shoot) -> List.of(configMap("trust", shoot.bundle("acme")));
    return base.serverCertificate("acme")
        .inSeed(bundle)
        .inShoot(bundle)
        .with(
            Component.<Extension>of(
                    ManagedObjects.forSeed("server"),
                    (extension, shoot) ->
                        List.of(configMap("server", shoot.certificateSecret("acme"))))
                .withReadinessWait(Duration.ofSeconds(3)));
  }

  private static Components<Extension> onDay(int day, Components<Extension> components) {
    Clock clock = Clock.fixed(START.plus(Duration.ofDays(day)), ZoneOffset.UTC);
    return components.secretsManager(manager -> manager.clock(clock));
  }

  private static String rotation(String phase) {
    return """
    spec: {shoot: {status: {credentials: {rotation: {certificateAuthorities:
      {phase: %s, lastInitiationTime: "2026-01-01T00:00:00Z"}}}}}}\
    """
        .formatted(phase);
  }

  private AnyObject inSeed() {
    return seed.resourceManager().objectsInSeed().get(0);
  }

  /** The number of CAs in the seed's bundle and in the shoot's. */
  private List<Long> trusted() {
    return List.of(seed.resourceManager().objectsInSeed(), seed.resourceManager().objectsInShoot())
        .stream()
        .flatMap(List::stream)
        .filter(object -> object.name().equals("trust"))
        .map(object -> object.json().at("/data/value").asText())
        .map(pem -> pem.lines().filter(line -> line.contains("BEGIN")).count())
        .toList();
  }
}

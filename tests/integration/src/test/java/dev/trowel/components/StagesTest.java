package dev.trowel.components;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.components.secrets.CaSpec;
import dev.trowel.components.secrets.CertificateSpec;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.kinds.Extension;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.FakeContext;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Components that are rendered from what earlier ones got, and the results that follow them. */
@WithSeed
class StagesTest extends DeclarationStories {
  private static final String ASLEEP = "spec: {shoot: {spec: {hibernation: {enabled: true}}}}";
  private static final ManagedObjects IN_SEED = ManagedObjects.forSeed("services");
  private static final ManagedObjects IN_SHOOT = ManagedObjects.forShoot("services", "acme");
  private static final Components<Extension> BASE = named("acme").ca(CaSpec.named("ca"));

  @Test
  void resultsAreSetOnlyAfterAReconcileOrRestoreThatSucceeded() throws Exception {
    List<List<String>> seen = new ArrayList<>();
    Components<Extension> declared =
        named("acme")
            .results((extension, context) -> seen.add(managedResources()))
            .results((extension, context) -> context.setProviderStatus(Map.of("ready", true)))
            .inSeed(configMaps("a"));

    Extension reconciled = call().run(declared::reconcile);
    call().run(declared::restore);
    assertThatThrownBy(() -> call().run(declared.inSeed(configMaps("a"))::reconcile));
    call().run(declared::delete);

    assertThat(reconciled.field(Boolean.class, "status", "providerStatus", "ready")).contains(true);
    assertThat(seen).hasSize(2).containsOnly(List.of("extension-acme-seed"));
  }

  @Test
  @Tag("slow")
  void eachServiceGetsACertificateForItsAddressUntilItIsDropped() throws Exception {
    Components<Extension> both = BASE.inSeed(servers("a", "b")).with(services(IN_SEED, "a", "b"));
    call().run(both::reconcile);
    assertServes(admin, seed.namespace(), "a");
    assertServes(admin, seed.namespace(), "b");
    assertThat(certificates()).hasSize(4);

    try (KubernetesClient counted = seed.faults().newClient(LocalApiServer.shared())) {
      call().withSeedClient(counted).run(both::reconcile);
    }
    assertThat(seed.requests()).isNotEmpty().noneMatch(ApiRequest::isWrite);

    Components<Extension> one = BASE.inSeed(servers("a")).with(services(IN_SEED, "a"));
    call().run(one::reconcile);
    assertThat(certificates()).hasSize(3).noneMatch(name -> name.startsWith("b-"));

    call().run(one::migrate);
    call().run(one::restore);
    assertServes(admin, seed.namespace(), "a");
    assertThat(certificates()).hasSize(3);

    call().run(one::delete);
    assertThat(certificates()).isEmpty();
    assertThat(deployed()).isEmpty();
  }

  @Test
  void aCaRotationReplacesTheCertificateOfARenderer() throws Exception {
    Components<Extension> declared = BASE.inSeed(servers("a")).with(services(IN_SEED, "a"));
    call().run(declared::reconcile);
    List<String> before = certificates();
    String rotation =
        "spec: {shoot: {status: {credentials: {rotation: {certificateAuthorities:"
            + " {phase: %s, lastInitiationTime: '2026-01-01T00:00:00Z'}}}}}}";

    for (String phase : List.of("Preparing", "Completing")) {
      call("acme", rotation.formatted(phase)).run(declared::reconcile);
      assertServes(admin, seed.namespace(), "a");
    }

    assertThat(certificates()).hasSize(3).doesNotContainAnyElementsOf(before);
  }

  @Test
  void whatDependsOnTheShootStaysAsItIsInHibernation() throws Exception {
    Components<Extension> declared = BASE.inShoot(servers("a")).with(services(IN_SHOOT, "a"));
    call("acme", ASLEEP).run(declared::reconcile);
    assertThat(managedResources()).containsExactly("services");
    assertThat(certificates()).noneMatch(name -> name.startsWith("a-"));

    call().withShootClient(seed.shoot().client()).run(declared::reconcile);
    List<String> awake = certificates();
    call("acme", ASLEEP).run(declared::reconcile);

    seed.resourceManager().sync();
    assertServes(ApiClient.of(seed.shoot().client()), "kube-system", "a");
    assertThat(certificates()).isEqualTo(awake);
  }

  @Test
  void aMistakeInALaterStageIsRefusedBeforeTheFirstIsWritten() {
    Map<String, Components<Extension>> mistakes =
        Map.of(
            "exactly one Service named b", BASE.inSeed(servers("b")).with(services(IN_SEED, "a")),
            "an object in the shoot", BASE.inSeed(servers("a")).with(services(IN_SHOOT, "a")),
            "needs the CA ca", named("acme").inSeed(servers("a")).with(services(IN_SEED, "a")),
            "certificate a is declared twice",
                BASE.inSeed(servers("a")).inShoot(servers("a")).with(services(IN_SEED, "a")));

    mistakes.forEach(
        (message, declared) -> {
          FakeContext<Extension> call = call();
          assertThatThrownBy(() -> call.run(declared::reconcile)).hasMessageContaining(message);
        });

    assertThat(managedResources()).isEmpty();
    assertThat(certificates()).isEmpty();
  }

  private void assertServes(ApiClient cluster, String namespace, String name) throws Exception {
    ObjectKey key = new ObjectKey(namespace, name);
    String address = cluster.get(Service.class, key).orElseThrow().getSpec().getClusterIP();
    String secretName = cluster.get(ConfigMap.class, key).orElseThrow().getData().get("value");
    Secret secret =
        admin.get(Secret.class, new ObjectKey(seed.namespace(), secretName)).orElseThrow();
    byte[] pem = Base64.getDecoder().decode(secret.getData().get("tls.crt").getBytes(UTF_8));
    X509Certificate certificate =
        (X509Certificate)
            CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(pem));
    assertThat(certificate.getSubjectAlternativeNames()).containsExactly(List.of(7, address));
  }

  /** For each Service, a ConfigMap that names the Secret of its certificate. */
  private static Renderer<Extension> servers(String... services) {
    return (extension, shoot) -> {
      List<ConfigMap> objects = new ArrayList<>();
      for (String name : services) {
        String address =
            shoot.applied(Service.class, name, it -> it.getSpec().getClusterIP(), "192.0.2.1");
        CertificateSpec spec = CertificateSpec.server(name, "ca").ipAddresses(List.of(address));
        objects.add(configMap(name, shoot.certificateSecret(spec)));
      }
      return objects;
    };
  }

  private static Component<Extension> services(ManagedObjects form, String... names) {
    return Component.<Extension>of(
            form, (extension, shoot) -> Stream.of(names).map(StagesTest::service).toList())
        .appliedFirst();
  }

  private static Service service(String name) {
    return new ServiceBuilder()
        .withNewMetadata()
        .withName(name)
        .endMetadata()
        .withNewSpec()
        .addNewPort()
        .withPort(443)
        .endPort()
        .endSpec()
        .build();
  }
}

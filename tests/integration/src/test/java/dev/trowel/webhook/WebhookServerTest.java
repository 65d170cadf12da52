package dev.trowel.webhook;

import static dev.trowel.webhook.Deployed.await;
import static dev.trowel.webhook.Registration.Phase.MUTATING;
import static dev.trowel.webhook.Registration.Phase.VALIDATING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.trowel.components.secrets.SignedCertificate;
import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.admission.WebhookSettings.Mode;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import dev.trowel.webhook.Registration.Phase;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@WithSeed
class WebhookServerTest {
  private static final Duration OFTEN = Duration.ofMillis(100);

  private TestSeed seed;
  private Deployed it;

  @BeforeEach
  void deploy(TestSeed given) {
    seed = given;
    it = new Deployed(seed);
  }

  @Test
  void bothConfigurationsAreWrittenAndEachHasItsOwner() {
    seed.start(WebhookServer.of(it.settings, it.mutator("a"), it.validator("b")));

    String uid = seed.client().namespaces().withName(seed.namespace()).get().getMetadata().getUid();
    for (Phase phase : Phase.values()) {
      assertThat(it.configuration(phase).orElseThrow().getMetadata().getOwnerReferences())
          .containsExactly(
              new OwnerReference("v1", false, true, "Namespace", seed.namespace(), uid));
    }
    awaitMutationBy("a");
    assertThat(it.secrets())
        .extracting(
            secret -> secret.getMetadata().getLabels().get("name") + secret.getData().keySet())
        .containsExactlyInAnyOrder(
            "ca-" + it.settings.name() + "-webhook[ca.crt, ca.key]",
            "ca-" + it.settings.name() + "-webhook-bundle[bundle.crt]",
            it.settings.name() + "-webhook-server[tls.crt, tls.key]");
  }

  @Test
  void aRestartWritesNothingAndALostConfigurationComesBackWithItsOwner() {
    WebhookSettings settings = it.settings.withMode(Mode.SERVICE).withServicePort(443);
    seed.start(WebhookServer.of(settings, it.mutator("a"), it.validator("b"), it.mutator("c")));
    seed.stop();
    int before = seed.requests().size();

    seed.start(
        WebhookServer.of(
            settings.withInterval(OFTEN), it.mutator("c"), it.validator("b"), it.mutator("a")));

    assertThat(seed.requests().stream().skip(before).filter(ApiRequest::isWrite)).isEmpty();
    it.api.delete(it.configuration(VALIDATING).orElseThrow());
    await().until(() -> it.configuration(VALIDATING).isPresent());
    assertThat(it.configuration(VALIDATING).orElseThrow().getMetadata().getOwnerReferences())
        .hasSize(1);
  }

  @Test
  void aConfigurationGoesWithItsLastWebhookUnlessAnotherNamespaceOwnsIt() {
    List<Webhook> both = List.of(it.mutator("a"), it.validator("b"));
    seed.start(WebhookServer.of(it.settings, both));
    seed.stop();
    WebhookSettings withoutB = it.settings.withDisabled(List.of("b"));

    seed.start(WebhookServer.of(withoutB.withOwnerNamespace("default"), both));
    seed.stop();
    assertThat(it.configuration(VALIDATING)).isPresent();

    seed.start(WebhookServer.of(withoutB, both));
    seed.stop();
    assertThat(it.configuration(VALIDATING)).isEmpty();
    assertThat(it.configuration(MUTATING)).isPresent();

    WebhookServer none = WebhookServer.of(it.settings.withDisabled(List.of("*")), both);
    seed.start(none);
    await().until(() -> it.configuration(MUTATING).isEmpty());
    assertThatIllegalStateException().isThrownBy(none::port);
  }

  @Test
  void aRestartBetweenTwoServerSecretsServesTheNewest() throws Exception {
    seed.start(WebhookServer.of(it.settings.withInterval(OFTEN), it.mutator("a")));
    seed.faults()
        .inject(
            Fault.STOP_BEFORE,
            request -> request.method().equals("DELETE") && request.path().contains("-server-"));
    it.advance(Deployed.UNTIL_RENEWAL);
    await().until(seed.faults()::isStopped);
    seed.stop();
    seed.faults().heal();

    WebhookServer restarted = WebhookServer.of(it.settings, it.mutator("a"));
    seed.start(restarted);

    assertThat(it.serverCertificates()).hasSize(2);
    assertThat(
            Deployed.signs(
                it.published().get(0), Forwarder.certificateAt(restarted.port(), it.published())))
        .isTrue();
  }

  @Test
  void theOldCaStaysPublishedAfterItsDayWhileItsCertificateIsServed() {
    seed.start(WebhookServer.of(it.settings, it.mutator("a")));
    seed.stop();
    it.advance(Deployed.UNTIL_RENEWAL);
    seed.start(WebhookServer.of(it.settings, it.mutator("a")));
    seed.stop();
    it.advance(Deployed.UNTIL_RETIREMENT);

    seed.start(WebhookServer.of(it.settings, it.mutator("a")));

    assertThat(it.published()).hasSize(2);
    assertThat(it.serverCertificates())
        .singleElement()
        .matches(server -> Deployed.signs(it.published().get(1), server));
  }

  @Test
  void anExpiredCaIsReplacedInOnePass() {
    seed.start(WebhookServer.of(it.settings, it.mutator("a")));
    seed.stop();
    X509Certificate expired = it.published().get(0);
    it.advance(Deployed.CA_LIFE.plusDays(1));

    seed.start(WebhookServer.of(it.settings, it.mutator("a")));

    await().until(() -> it.secrets().size() == 3);
    assertThat(it.published()).hasSize(1).doesNotContain(expired);
    assertThat(Deployed.signs(it.published().get(0), it.serverCertificates().get(0))).isTrue();
  }

  @Test
  void secretsThatAPredecessorHasNamedOtherwiseAreAdopted() throws Exception {
    seed.start(WebhookServer.of(it.settings, it.mutator("a")));
    seed.stop();
    List<X509Certificate> trusted = it.published();
    for (Secret secret : it.secrets()) {
      Map<String, String> labels = secret.getMetadata().getLabels();
      labels.put("checksum-of-config", "42");
      it.api.delete(secret);
      it.api.create(
          new SecretBuilder(secret)
              .withNewMetadata()
              .withNamespace(seed.namespace())
              .withName(labels.get("name") + "-0a1b2c3d")
              .withLabels(labels)
              .endMetadata()
              .build());
    }
    Secret server =
        seed.client()
            .secrets()
            .inNamespace(seed.namespace())
            .withName(it.settings.name() + "-webhook-server-0a1b2c3d")
            .get();

    WebhookServer successor = WebhookServer.of(it.settings, it.mutator("a"));
    seed.start(successor);

    assertThat(it.published()).isEqualTo(trusted);
    assertThat(Forwarder.certificateAt(successor.port(), trusted))
        .isEqualTo(SignedCertificate.read(server).chain().get(0));
    assertThat(it.serverCertificates()).hasSize(1);
  }

  @Test
  void withoutANamespaceNoSecretIsKept() {
    seed.start(WebhookServer.of(it.settings.withNamespace(""), it.mutator("a")));

    awaitMutationBy("a");
    assertThat(seed.requests()).noneMatch(request -> request.path().contains("/secrets"));
    assertThat(it.published().get(0).getNotAfter())
        .isAfter(Instant.now().plus(Duration.ofDays(3600)));
  }

  @Test
  void aMissingPermissionEndsTheStartAndTheLeastAreEnough() {
    String role =
        """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: webhooks}
        rules:
        - {apiGroups: [""], resources: [secrets], verbs: [get, list, watch, create, patch, delete]}
        - {apiGroups: [""], resources: [namespaces], verbs: [get]}
        - {apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations], verbs: [%s]}
        """;
    seed.restrictTo(role.formatted("get, create"));
    assertThatIllegalStateException()
        .isThrownBy(() -> seed.start(WebhookServer.of(it.settings, it.mutator("a"))))
        .withMessageContaining("patch on mutatingwebhookconfigurations");

    seed.restrictTo(role.formatted("get, create, patch"));
    seed.start(WebhookServer.of(it.settings, it.mutator("a")));
    awaitMutationBy("a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"provider", "extensions", "networking", "operatingsystemconfig"})
  void aGardenValidatorIsCalledOnceForTheObjectsOfItsExtension(String kindOfExtension) {
    AtomicInteger calls = new AtomicInteger();
    Webhook validator =
        Webhooks.gardenValidator(
            seed.shootName(),
            ConfigMap.class,
            (map, old) -> {
              calls.incrementAndGet();
              return List.of();
            });
    seed.start(WebhookServer.of(it.settings, validator));
    String label = ".extensions.gardener.cloud/" + seed.shootName();

    await()
        .untilAsserted(
            () -> {
              it.write(Map.of(kindOfExtension + label, "true"));
              assertThat(calls).hasPositiveValue();
            });

    calls.set(0);
    it.write(Map.of(kindOfExtension + label + "-other", "true"));
    it.write(Map.of(kindOfExtension + label, "true", "containerruntime" + label, "true"));
    assertThat(calls).hasValue(1);
  }

  @ParameterizedTest
  @CsvSource({
    "caller, SERVER_ERROR",
    "caller, LOSE_REQUEST",
    "cluster, UNAVAILABLE",
    "client, TOO_MANY_REQUESTS",
    "client, LOSE_REQUEST"
  })
  @Tag("slow")
  void aFailureOfTheSeedRefusesNoWriteWhosePolicyIsIgnore(String lookup, Fault fault) {
    AtomicInteger calls = new AtomicInteger();
    Webhook asking =
        it.mutator("a")
            .withFailurePolicy(Webhook.FailurePolicy.IGNORE)
            .withTarget(lookup.equals("caller") ? Webhook.Target.SHOOT : Webhook.Target.SEED)
            .withMutator(
                ConfigMap.class,
                (map, old, context) -> {
                  calls.incrementAndGet();
                  Object found =
                      lookup.equals("client")
                          ? context
                              .client()
                              .withoutRepeats()
                              .get(Pod.class, new ObjectKey("a", "a"))
                          : context.cluster();
                  map.setData(Map.of("by", found.toString()));
                });
    seed.faults()
        .inject(
            fault,
            request -> request.path().contains("/pods") || request.path().contains("/clusters"));
    // A self-hosted shoot's webhooks are registered with the server that this test has.
    seed.start(WebhookServer.of(it.settings.withSelfHostedShoot(true), asking));

    await().until(() -> it.write().isEmpty() && calls.get() > 0);
  }

  private void awaitMutationBy(String webhook) {
    await().until(() -> it.write().equals(webhook));
  }
}

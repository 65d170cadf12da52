package dev.trowel.webhook;

import static dev.trowel.webhook.Registration.Phase.MUTATING;
import static dev.trowel.webhook.Registration.Phase.VALIDATING;
import static dev.trowel.webhook.Webhook.Target.SEED;
import static dev.trowel.webhook.Webhook.Target.SHOOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.admission.WebhookSettings.Mode;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.ExtensionClass;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegistrationTest {
  private static final WebhookSettings ACME =
      WebhookSettings.named("provider-acme").withNamespace("home").withPort(10250);

  @Test
  void anEntryHasGardenersNamesAndDefaults() {
    Webhook webhook = mutator("maps").withObjectLabels(Map.of("a", "b"));

    assertThat(configuration(ACME.withServicePort(443), SEED, webhook))
        .isEqualTo(
            Json.read(
                """
                {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration",
                 "metadata": {"name": "gardener-extension-provider-acme",
                   "labels": {"remediation.webhook.shoot.gardener.cloud/exclude": "true"}},
                 "webhooks": [{"name": "maps.acme.extensions.gardener.cloud",
                   "admissionReviewVersions": ["v1", "v1beta1"], "matchPolicy": "Exact",
                   "sideEffects": "None", "timeoutSeconds": 10, "failurePolicy": "Fail",
                   "reinvocationPolicy": "Never", "namespaceSelector": {},
                   "objectSelector": {"matchLabels": {"a": "b"}},
                   "rules": [{"operations": ["CREATE", "UPDATE"], "apiGroups": [""],
                     "apiVersions": ["v1"], "resources": ["configmaps"], "scope": "*"}],
                   "clientConfig": {"caBundle": "Y2E=", "service": {"namespace": "home", "port": 443,
                     "name": "gardener-extension-provider-acme", "path": "/maps"}}}]}
                """,
                JsonNode.class));
  }

  @Test
  void subresourcesAreRegisteredBesideTheirResource() {
    JsonNode configuration = configuration(ACME, SEED, mutator("a").withSubresources("status"));

    assertThat(configuration.at("/webhooks/0/rules/0/resources"))
        .extracting(JsonNode::asText)
        .containsExactly("configmaps", "configmaps/status");
  }

  @Test
  void entriesAndRulesKeepTheirOrderWhateverTheOrderOfAdding() {
    Webhook two = mutator("b").withMutator(Secret.class, (secret, old) -> {});
    JsonNode one = configuration(ACME, SEED, two, mutator("c"), mutator("a"));

    assertThat(configuration(ACME, SEED, mutator("a"), mutator("c"), two)).isEqualTo(one);
    assertThat(one.findValuesAsText("path")).containsExactly("/a", "/b", "/c");
    assertThat(one.at("/webhooks/1").findValues("resources"))
        .hasToString("[[\"configmaps\"], [\"secrets\"]]");
  }

  @ParameterizedTest
  @CsvSource({
    "SERVICE, SHOOT, '', https://gardener-extension-provider-acme.home:10250/a,"
        + " gardener-extension-provider-acme.home.svc",
    "URL_SERVICE, SEED, '', https://gardener-extension-provider-acme.home:10250/a,"
        + " gardener-extension-provider-acme.home",
    "URL, SEED, acme.example, https://acme.example/a, acme.example",
    "URL, SHOOT, [::1]:8443, https://[::1]:8443/a, ::1"
  })
  void theModeDecidesTheAddressAndTheCertificatesNames(
      Mode mode, Webhook.Target target, String given, String url, String host) {
    WebhookSettings settings = mode == Mode.URL ? ACME.withUrl(given) : ACME.withMode(mode);

    assertThat(
            configuration(settings, target, mutator("a").withTarget(target))
                .findValuesAsText("url"))
        .containsExactly(url);
    assertThat(Registration.hosts(settings)).contains(host);
  }

  @Test
  void anExtensionForShootsAndTheGardenGetsAnEntryForEach() {
    Webhook webhook =
        mutator("a")
            .withNamespacesOfExtension("acme", Set.of(ExtensionClass.SHOOT, ExtensionClass.GARDEN));

    assertThat(configuration(ACME, SEED, webhook).get("webhooks"))
        .extracting(entry -> entry.get("name").asText() + entry.findValuesAsText("key"))
        .containsExactly(
            "a.acme.extensions.gardener.cloud[extensions.gardener.cloud/acme]",
            "a-2.acme.extensions.gardener.cloud[kubernetes.io/metadata.name]");
  }

  @Test
  void onlyASelfHostedShootHasTheShootsWebhooksInTheSeedToo() {
    Webhook webhook = mutator("a").withTarget(SHOOT);
    Registration usual = new Registration(ACME, List.of(webhook), 10250);

    assertThat(usual.configuration(SEED, MUTATING, "ca")).isEmpty();
    assertThat(usual.configuration(SHOOT, VALIDATING, "ca")).isEmpty();
    assertThat(usual.forShoots("ca").get(0).name())
        .isEqualTo("gardener-extension-provider-acme-shoot");
    JsonNode entry = configuration(ACME.withSelfHostedShoot(true), SEED, webhook).at("/webhooks/0");
    assertThat(entry.get("failurePolicy").asText()).isEqualTo("Ignore");
    assertThat(entry.at("/clientConfig/service/path").asText()).isEqualTo("/a");
  }

  @Test
  void theNameGainsItsPrefixOnceAndTheRuntimeSuffix() {
    assertThat(WebhookSettings.named("gardener-acme").fullName()).isEqualTo("gardener-acme");
    assertThat(ACME.withRuntimeInstance(true).fullName())
        .isEqualTo("gardener-extension-provider-acme-runtime");
  }

  @Test
  void settingsThatCannotWorkAreRefused() {
    refused(
        () -> WebhookServer.of(ACME.withDisabled(List.of("b")), mutator("a")),
        "cannot disable unknown webhook \"b\"");
    refused(() -> WebhookServer.of(ACME, mutator("a"), mutator("a").withPath("b")), "the name a");
    refused(() -> WebhookServer.of(ACME, mutator("a"), mutator("b").withPath("a")), "the path /a");
    refused(() -> WebhookServer.of(ACME.withNamespace(""), mutator("a")), "has no namespace");
    refused(() -> WebhookServer.of(ACME.withMode(Mode.URL), mutator("a")), "there is no URL");
    refused(() -> ACME.withUrl("https://acme.example/"), "is not host[:port]");
  }

  private static void refused(ThrowingCallable call, String message) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
  }

  private static Webhook mutator(String name) {
    return Webhooks.mutating(name, ConfigMap.class, (map, old) -> {});
  }

  private static JsonNode configuration(
      WebhookSettings settings, Webhook.Target target, Webhook... webhooks) {
    return new Registration(settings, List.of(webhooks), settings.port())
        .configuration(target, MUTATING, "ca")
        .orElseThrow();
  }
}

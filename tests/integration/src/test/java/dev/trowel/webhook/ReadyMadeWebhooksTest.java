package dev.trowel.webhook;

import static dev.trowel.webhook.AcmeEnsurer.base64;
import static dev.trowel.webhook.AcmeEnsurer.parse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.FieldError;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.Shoot;
import dev.trowel.testkit.WebhookCall;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.LabelSelector;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReadyMadeWebhooksTest {
  private static final String DELETED = "deletionTimestamp: '2026-01-01T00:00:00Z'";
  private static final List<FieldError> ERRORS = List.of(FieldError.required("spec.region", ""));

  record IdentityConfig(String role) {}

  @Test
  void eachHasGardenersNamePathAndSelectors() {
    Ensurer ensurer = new AcmeEnsurer();
    String label = "{provider.extensions.gardener.cloud/mutated-by-controlplane-webhook=true}";

    assertThat(
            Stream.of(
                    Webhooks.controlPlane("acme", ensurer),
                    Webhooks.seedProvider("acme", ensurer),
                    Webhooks.backup("acme", ensurer),
                    Webhooks.cloudProvider("acme", (secret, context) -> {}),
                    Webhooks.network("acme", "calico", (draft, old, context) -> {}),
                    Webhooks.shoot(ConfigMap.class, (map, old) -> {}),
                    Webhooks.gardenMutator("acme", Shoot.class, (draft, old, context) -> {}),
                    Webhooks.gardenValidator("acme", Shoot.class, (shoot, old) -> ERRORS),
                    Webhooks.secretsValidator("acme", (secret, old) -> ERRORS))
                .map(ReadyMadeWebhooksTest::describe))
        .containsExactly(
            "controlplane /controlplane SEED [shoot.gardener.cloud/provider In [acme]] " + label,
            "seedprovider /seedprovider SEED [seed.gardener.cloud/provider In [acme]] " + label,
            "controlplanebackup /controlplanebackup SEED [backup.gardener.cloud/provider In [acme]]"
                + " "
                + label,
            "cloudprovider /cloudprovider SEED [shoot.gardener.cloud/provider In [acme]]"
                + " {gardener.cloud/purpose=cloudprovider}",
            "network /network SEED [networking.shoot.gardener.cloud/provider In [calico] and"
                + " shoot.gardener.cloud/provider In [acme]] {}",
            "shoot /shoot SHOOT [gardener.cloud/purpose In [kube-system]] {}",
            "mutator /webhooks/mutate SEED [] {provider.extensions.gardener.cloud/acme=true}",
            "validator /webhooks/validate SEED [] {provider.extensions.gardener.cloud/acme=true}",
            "secrets.validator /webhooks/validate/secrets SEED []"
                + " {provider.shoot.gardener.cloud/acme=true}");
  }

  @Test
  void anExtensionOfSeveralClassesHasASelectorForEach() {
    Webhook webhook =
        Webhooks.controlPlane("acme", new AcmeEnsurer())
            .withNamespacesOfExtension(
                "audit", Set.of(ExtensionClass.SHOOT, ExtensionClass.GARDEN));

    assertThat(webhook.namespaceSelectors())
        .map(ReadyMadeWebhooksTest::expressions)
        .containsExactly(
            "extensions.gardener.cloud/audit In [true]", "kubernetes.io/metadata.name In [garden]");
  }

  @Test
  void onlyTheLiveCloudProviderSecretGainsDerivedKeys() {
    WebhookCall call =
        WebhookCall.to(
            Webhooks.cloudProvider(
                "acme", (secret, context) -> secret.put("file", "id=" + secret.data().text("id"))));
    String secret =
        "{apiVersion: v1, kind: Secret, metadata: {%s}, data: {id: " + base64("a") + "}}";

    assertThat(
            call.create(secret.replace("%s", "name: cloudprovider"))
                .json()
                .at("/data/file")
                .asText())
        .isEqualTo(base64("id=a"));
    for (String other : List.of("name: other", "name: cloudprovider, " + DELETED)) {
      assertThat(call.create(secret.replace("%s", other)).json().path("data").has("file"))
          .isFalse();
    }
  }

  @Test
  void aWorkloadIdentityNeedsNoTokenAndItsTokenCannotBeSet() {
    String secret =
        """
        apiVersion: v1
        kind: Secret
        metadata:
          name: cloudprovider
          labels: {security.gardener.cloud/purpose: workload-identity-token-requestor}
        data: {config: %s}
        """
            .formatted(base64("role: admin"));
    Webhook deriving =
        Webhooks.cloudProvider(
            "acme",
            (it, context) ->
                it.put(
                    "role",
                    it.workloadIdentity().orElseThrow().config(IdentityConfig.class).role()));
    Webhook meddling = Webhooks.cloudProvider("acme", (it, context) -> it.put("token", "mine"));

    assertThat(WebhookCall.to(deriving).create(secret).json().at("/data/role").asText())
        .isEqualTo(base64("admin"));
    assertThat(WebhookCall.to(meddling).create(secret).allowed()).isFalse();
  }

  @Test
  void aNetworkIsEditedUnlessItIsInDeletion() {
    WebhookCall call =
        WebhookCall.to(
            Webhooks.network(
                "acme",
                "calico",
                (draft, old, context) -> draft.set(1400, "spec", "providerConfig", "mtu")));
    String network =
        "{apiVersion: extensions.gardener.cloud/v1alpha1, kind: Network, metadata: {name: a}, spec:"
            + " {type: calico}}";

    assertThat(call.create(network).json().path("spec"))
        .isEqualTo(parse("{type: calico, providerConfig: {mtu: 1400}}"));
    assertThat(
            call.update(network.replace("name: a", "name: a, " + DELETED), network)
                .json()
                .path("spec"))
        .isEqualTo(parse("type: calico"));
  }

  @Test
  void anInvalidGardenObjectOfAnyKindCanStillLoseItsFinalizers() {
    WebhookCall call =
        WebhookCall.to(
            Webhooks.gardenValidator("acme", Shoot.class, (shoot, old) -> ERRORS)
                .withValidator(CloudProfile.class, (profile, old) -> ERRORS));
    for (String kind : List.of("Shoot", "CloudProfile")) {
      String old =
          "{apiVersion: core.gardener.cloud/v1beta1, kind: %s, metadata: {name: a, finalizers: [f]}, spec: {later: 1}}"
              .formatted(kind);

      assertThat(call.create(old).code()).isEqualTo(403);
      assertThat(call.update(old.replace("later: 1", "later: 2"), old).code()).isEqualTo(403);
      assertThat(call.update(old.replace("[f]", "[]"), old).allowed()).isTrue();
    }
  }

  @Test
  void aSecretIsValidatedWhenItsDataChanges() {
    WebhookCall call =
        WebhookCall.to(
            Webhooks.secretsValidator(
                "acme",
                (secret, old) ->
                    secret.keys().contains("id")
                        ? List.of()
                        : List.of(FieldError.required("data.id", ""))));
    String bad =
        "{apiVersion: v1, kind: Secret, metadata: {name: a, finalizers: [f]}, data: {key: YQ==}}";
    String good = bad.replace("key:", "id:");

    assertThat(call.update(good, bad).allowed()).isTrue();
    assertThat(call.update(bad, good).message()).isEqualTo("data.id: Required value");
    assertThat(call.update(bad.replace("[f]", "[]"), bad).allowed()).isTrue();
  }

  private static String describe(Webhook webhook) {
    return "%s %s %s %s %s"
        .formatted(
            webhook.name(),
            webhook.path(),
            webhook.target(),
            webhook.namespaceSelectors().stream().map(ReadyMadeWebhooksTest::expressions).toList(),
            webhook.objectSelectors().stream()
                .findFirst()
                .map(it -> it.getMatchLabels().toString())
                .orElse("{}"));
  }

  private static String expressions(LabelSelector selector) {
    return selector.getMatchExpressions().stream()
        .map(it -> it.getKey() + " " + it.getOperator() + " " + it.getValues())
        .collect(joining(" and "));
  }
}

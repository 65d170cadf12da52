package dev.trowel.components.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.components.RecordedAnswers;
import dev.trowel.core.SecretData;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

@WithSeed
class ShootAccessTest {
  private static final ResourceKind<AnyObject> SECRETS = ResourceKind.untyped(Secret.class);
  private static final ShootAccess ACCESS = ShootAccess.named("agent");
  private static final String ACCOUNT = "serviceaccount.resources.gardener.cloud/";
  private static final String RENEWAL = ACCOUNT + "token-renew-timestamp";
  private static final String KUBECONFIG =
      """
      apiVersion: v1
      kind: Config
      current-context: c
      contexts: [{name: c, context: {cluster: c, user: u}}]
      clusters: [{name: c, cluster: {server: 'https://%s'}}]
      users: [{name: u, user: {%s}}]
      """;

  private final AtomicInteger writes = new AtomicInteger();
  private ApiClient admin;
  private ApiClient client;
  private String namespace;

  @BeforeEach
  void connect(TestSeed seed) {
    admin = ApiClient.of(seed.client());
    client = admin.checkedBy(writes::incrementAndGet);
    namespace = seed.namespace();
  }

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForAccessSecrets() throws IOException {
    return RecordedAnswers.of(
        "components.jsonl",
        "accessSecret",
        (input, output) -> {
          if (input.get("existing") instanceof ObjectNode existing) {
            existing.withObjectProperty("metadata").put("namespace", namespace);
            admin.create(SECRETS, namespace, existing);
          }
          ShootAccess access = described(input);

          access.apply(client, namespace);

          AnyObject stored =
              admin.get(SECRETS, new ObjectKey(namespace, access.secretName())).orElseThrow();
          admin.delete(stored);
          assertThat(stored.namespace()).isEqualTo(namespace);
          ObjectNode secret = stored.json().retain("metadata", "type", "data");
          secret
              .withObjectProperty("metadata")
              .retain("name", "labels", "annotations")
              .set("namespace", input.get("namespace"));
          assertThat(secret).isEqualTo(output.get("secret"));
        });
  }

  @Test
  void aSecondPassWritesNothingAndDeletingTwiceIsFine() {
    ACCESS.apply(client, namespace);
    requestorWrites("token", "first");

    ShootAccess.named("shoot-access-agent").apply(client, namespace);

    assertThat(writes).hasValue(1);
    assertThat(stored().labels())
        .isEqualTo(
            Map.of(
                "resources.gardener.cloud/purpose",
                "token-requestor",
                "resources.gardener.cloud/class",
                "shoot"));
    assertThat(stored().annotations())
        .containsEntry(ACCOUNT + "name", "agent")
        .containsEntry(ACCOUNT + "namespace", "kube-system");

    ACCESS.delete(client, namespace);
    ACCESS.delete(client, namespace);
    assertThat(SecretData.read(admin, key())).isEmpty();
  }

  @Test
  void aTokenThatArrivesBetweenReadAndWriteIsKept() {
    ACCESS.withKubeconfig(KUBECONFIG.formatted("old", "")).apply(admin, namespace);
    ApiClient overtaken =
        client.checkedBy(
            () -> {
              if (writes.get() == 1) {
                requestorWrites("kubeconfig", KUBECONFIG.formatted("old", "token: fresh"));
              }
            });

    ACCESS.withKubeconfig(KUBECONFIG.formatted("new", "")).apply(overtaken, namespace);

    assertThat(writes).hasValue(2);
    assertThat(stored().text("kubeconfig")).contains("https://new", "fresh");
    assertThat(stored().annotations()).containsKey(RENEWAL);
  }

  @Test
  void aKubeconfigThatTheRequestorHasRewrittenIsLeftAlone() {
    ShootAccess access = ACCESS.withKubeconfig(KUBECONFIG.formatted("api", ""));
    access.apply(admin, namespace);
    requestorWrites("kubeconfig", KUBECONFIG.formatted("api", "token: fresh") + "preferences: {}");

    access.apply(client, namespace);

    assertThat(writes).hasValue(0);
  }

  @Test
  void theSecretHasATokenOrAKubeconfigAndADamagedOneIsWrittenAnew() {
    ACCESS.apply(client, namespace);
    requestorWrites("token", "first");
    requestorWrites("kubeconfig", "users: [");

    ACCESS.withKubeconfig(KUBECONFIG.formatted("api", "")).apply(client, namespace);
    assertThat(stored().keys()).containsExactly("kubeconfig");
    assertThat(stored().text("kubeconfig")).contains("https://api");

    ACCESS.apply(client, namespace);
    assertThat(stored().keys()).isEmpty();
  }

  @Test
  void anOptionThatIsDroppedGoesAndAnotherAccountGetsItsTokenAtOnce() {
    ACCESS.withTokenLifetime("1h").withTargetSecret("kube-system", "t").apply(client, namespace);
    requestorWrites("token", "first");

    ACCESS.apply(client, namespace);
    assertThat(stored().annotations())
        .containsOnlyKeys(ACCOUNT + "name", ACCOUNT + "namespace", RENEWAL);

    ACCESS.withServiceAccount("other").apply(client, namespace);
    assertThat(stored().annotations())
        .containsEntry(ACCOUNT + "name", "other")
        .doesNotContainKey(RENEWAL);
    assertThat(stored().text("token")).isEqualTo("first");
  }

  @Test
  void whatTheRequestorCouldNotServeIsRefusedAtOnce() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ShootAccess.named("My/Agent"))
        .withMessageContaining("My/Agent");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ShootAccess.named("a.".repeat(50_000)))
        .withMessageContaining("253");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ACCESS.withTokenLifetime("5m"))
        .withMessageContaining("10m");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ACCESS.withKubeconfig("users: []"))
        .withMessageContainingAll("shoot-access-agent", "current-context");
  }

  private static ShootAccess described(JsonNode input) {
    ShootAccess access = ShootAccess.named(input.get("name").asText());
    if (input.has("serviceAccountName")) {
      access = access.withServiceAccount(input.get("serviceAccountName").asText());
    }
    if (input.has("serviceAccountLabels")) {
      Map<String, String> labels = new HashMap<>();
      input
          .get("serviceAccountLabels")
          .forEachEntry((key, value) -> labels.put(key, value.asText()));
      access = access.withServiceAccountLabels(labels);
    }
    if (input.has("expiration")) {
      access = access.withTokenLifetime(input.get("expiration").asText());
    }
    return input.has("targetName")
        ? access.withTargetSecret(
            input.get("targetNamespace").asText(), input.get("targetName").asText())
        : access;
  }

  private void requestorWrites(String name, String value) {
    admin.createOrPatch(
        SECRETS,
        key(),
        secret -> {
          secret.withObjectProperty("data").set(name, Json.tree(value.getBytes(UTF_8)));
          secret.withObject("/metadata/annotations").put(RENEWAL, "2030-01-01T00:00:00Z");
        });
  }

  private SecretData stored() {
    return SecretData.read(admin, key()).orElseThrow();
  }

  private ObjectKey key() {
    return new ObjectKey(namespace, ACCESS.secretName());
  }
}

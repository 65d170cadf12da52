package dev.trowel.components.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.SecretData;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.kinds.Extension;
import dev.trowel.kinds.ExtensionController;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@WithSeed
class WorkloadIdentityTest {
  private static final ResourceKind<AnyObject> SECRETS = ResourceKind.untyped(Secret.class);
  private static final String PREFIX = "workloadidentity.security.gardener.cloud/";

  record Config(String roleARN) {}

  private ApiClient client;
  private ObjectKey key;

  @BeforeEach
  void markTheSecret(TestSeed seed) {
    client = ApiClient.of(seed.client());
    key = new ObjectKey(seed.namespace(), "identity");
    client.createOrPatch(
        SECRETS,
        key,
        secret -> {
          secret
              .withObject("/metadata/labels")
              .put("security.gardener.cloud/purpose", "workload-identity-token-requestor")
              .put(PREFIX + "provider", "aws");
          secret
              .withObject("/metadata/annotations")
              .put(PREFIX + "name", "prod")
              .put(PREFIX + "namespace", "garden-shop")
              .put(PREFIX + "context-object", "{}");
        });
  }

  @Test
  void itDescribesTheIdentityBeforeThereIsAToken() {
    put("config", "kind: WorkloadIdentityConfig\nroleARN: role");

    WorkloadIdentity identity = identity();

    assertThat(identity.provider()).contains("aws");
    assertThat(identity.source()).contains(new ObjectKey("garden-shop", "prod"));
    assertThat(identity.config(Config.class)).isEqualTo(new Config("role"));
    assertRetried(identity, "has no data.token yet");
    put("token", "");
    assertRetried(identity, "has no data.token yet");
  }

  @Test
  void eachLoginGetsThePresentToken() {
    put("token", "first");
    WorkloadIdentity identity = identity();
    assertThat(identity.token(client)).isEqualTo("first");

    put("token", "second");

    assertThat(identity.token(client)).isEqualTo("second");
  }

  @Test
  void aLeftoverTokenBesideStaticCredentialsIsNotUsed() {
    put("token", "leftover");
    WorkloadIdentity identity = identity();

    AnyObject unmarked =
        client.createOrPatch(
            SECRETS, key, secret -> secret.withObject("/metadata").remove("labels"));

    assertThat(WorkloadIdentity.of(SecretData.of(unmarked))).isEmpty();
    assertRetried(identity, "no longer belongs");
    client.delete(unmarked);
    assertRetried(identity, "does not exist");
  }

  @Test
  void aBadConfigIsTheOwnersToCorrect() {
    for (String config : new String[] {"roleARN: [a]", "roleARN: ["}) {
      put("config", config);

      assertThatExceptionOfType(ExtensionException.class)
          .isThrownBy(() -> identity().config(Config.class))
          .withMessageContaining(key + ": data.config")
          .satisfies(e -> assertThat(e.codes()).containsExactly(ErrorCode.CONFIGURATION_PROBLEM));
    }
  }

  @Test
  void aTokenThatWasRenewedDuringTheCallStaysOutOfTheStatus(TestSeed seed) {
    Actuator<Extension> actuator =
        new Actuator<>() {
          @Override
          public void reconcile(Extension extension, Context context) throws IOException {
            put("token", "the-old-token");
            WorkloadIdentity identity =
                WorkloadIdentity.of(context.secret(key.name())).orElseThrow();
            put("token", "the-renewed-token");
            throw new IOException("the cloud refuses " + identity.token(context));
          }

          @Override
          public void delete(Extension extension, Context context) {}
        };
    seed.start(ExtensionController.builder("login", actuator).build());

    assertThat(seed.awaitError(seed.create(Extension.class, "{type: login}")).description())
        .endsWith("the cloud refuses [redacted]");
  }

  private void assertRetried(WorkloadIdentity identity, String problem) {
    assertThatExceptionOfType(ExtensionException.class)
        .isThrownBy(() -> identity.token(client))
        .withMessageContaining(key + " " + problem)
        .satisfies(
            e -> assertThat(e.retryDelay()).isPresent(), e -> assertThat(e.codes()).isEmpty());
  }

  private WorkloadIdentity identity() {
    return SecretData.read(client, key).flatMap(WorkloadIdentity::of).orElseThrow();
  }

  private void put(String name, String value) {
    client.createOrPatch(
        SECRETS,
        key,
        secret -> secret.withObjectProperty("data").set(name, Json.tree(value.getBytes(UTF_8))));
  }
}

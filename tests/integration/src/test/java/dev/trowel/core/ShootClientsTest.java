package dev.trowel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Throwables;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.shoot.ShootClients;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShootClientsTest extends Stage {
  private static final String KUBECONFIG =
      """
      current-context: c
      contexts: [{name: c, context: {cluster: c, user: u}}]
      clusters: [{name: c, cluster: {server: "%s"}}]
      users: [{name: u, user: %s}]
      """;

  @Test
  void theActuatorReachesTheShootAndItsClientIsClosedWithTheController() throws IOException {
    store("gardener", Files.readString(LocalApiServer.shared().kubeconfig()));
    AtomicReference<KubernetesClient> used = new AtomicReference<>();
    on(
        "reconcile",
        (infrastructure, context) -> {
          used.set(context.shootClient());
          context.shootClient().namespaces().withName("default").require();
        });
    try (var running = seed.start(builder().build())) {
      created();
      assertThat(used.get().getHttpClient().isClosed()).isFalse();
    }

    await().until(() -> used.get().getHttpClient().isClosed());
  }

  @Test
  void theInternalAddressComesFirstUnlessTheCallerIsOutside() {
    store("gardener", KUBECONFIG.formatted("https://127.0.0.1:1", "{token: t}"));
    store("gardener-internal", KUBECONFIG.formatted("https://127.0.0.1:2", "{token: t}"));
    ShootClients clients = ShootClients.using(seed.client());

    try (KubernetesClient inside = clients.open(seed.namespace());
        KubernetesClient outside =
            clients.external().withRequestTimeout(Duration.ofSeconds(3)).open(seed.namespace())) {
      assertThat(inside.getMasterUrl()).hasPort(2);
      assertThat(outside.getMasterUrl()).hasPort(1);
      assertThat(outside.getConfiguration().getRequestTimeout()).isEqualTo(3000);
    }
  }

  @Test
  void nothingIsInheritedFromTheProcessAndATokenFileIsFollowed(@TempDir Path directory)
      throws IOException {
    Path token = Files.writeString(directory.resolve("token"), "first\n");
    store(
        "gardener",
        KUBECONFIG.formatted("https://127.0.0.1:1", "{tokenFile: '%s'}".formatted(token)));
    System.setProperty(Config.KUBERNETES_TRUST_CERT_SYSTEM_PROPERTY, "true");

    try (KubernetesClient client = ShootClients.using(seed.client()).open(seed.namespace())) {
      Files.writeString(token, "second\n");
      assertThat(client.getConfiguration().isTrustCerts()).isFalse();
      assertThat(client.getConfiguration().getOauthTokenProvider().getToken()).isEqualTo("second");
    } finally {
      System.clearProperty(Config.KUBERNETES_TRUST_CERT_SYSTEM_PROPERTY);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "{exec: {command: 'false'}}; has exec",
        "{token: hunter22, auth-provider: {name: oidc}}; has an auth-provider",
        "{token: hunter22, as: root}; impersonates",
        "{token: hunter22, as-groups: [admins]}; impersonates",
        "{token: ''}; has not been issued yet",
        "{token: hunter22; is not a kubeconfig"
      })
  void aKubeconfigThatCannotBeUsedIsRefusedWithoutBeingQuoted(String user, String reason) {
    store("gardener", KUBECONFIG.formatted("https://127.0.0.1:1", user));

    Throwable refusal =
        catchThrowable(() -> ShootClients.using(seed.client()).open(seed.namespace()));

    assertThat(Failure.messageOf(refusal))
        .startsWith("Secret " + seed.namespace() + "/gardener: data.kubeconfig: ")
        .contains(reason);
    assertThat(Throwables.getStackTraceAsString(refusal)).doesNotContain("hunter22");
  }

  @Test
  void aShootWithoutAKubeconfigIsNamed() {
    assertThatThrownBy(() -> ShootClients.using(seed.client()).open(seed.namespace()))
        .hasMessageContainingAll("gardener-internal or gardener", seed.namespace());
  }

  private void store(String name, String kubeconfig) {
    seed.client()
        .resource(
            new SecretBuilder()
                .withNewMetadata()
                .withName(name)
                .withNamespace(seed.namespace())
                .endMetadata()
                .addToStringData("kubeconfig", kubeconfig)
                .build())
        .create();
  }
}

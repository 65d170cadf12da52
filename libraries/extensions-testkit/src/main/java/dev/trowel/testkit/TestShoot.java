package dev.trowel.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.internal.Polling;
import dev.trowel.testkit.internal.resources.TokenRequestor;
import dev.trowel.testkit.internal.server.ShootServer;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/**
 * A real API server with RBAC that plays the test's shoot. No other shoot uses it during the test,
 * and all changes are undone afterwards. It stays through a control plane migration. Thread-safe.
 */
public final class TestShoot {
  private static final String GENERIC =
      """
      apiVersion: v1
      kind: Config
      current-context: shoot
      contexts:
      - name: shoot
        context: {cluster: shoot, user: shoot}
      clusters:
      - name: shoot
        cluster: {server: "%s", certificate-authority-data: %s}
      users:
      - name: shoot
        user: {tokenFile: /var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/token}
      """;

  private final ShootServer taken =
      ShootServer.take(LocalApiServer.shared()::startSibling, LocalApiServer.shared().etcd());
  private final Queue<KubernetesClient> clients = new ConcurrentLinkedQueue<>();
  private final ApiClient seed;
  private final String namespace;

  TestShoot(ApiClient seed, String namespace) {
    this.seed = seed;
    this.namespace = namespace;
  }

  /** Returns an administrator's client. Do not close it. */
  public KubernetesClient client() {
    return server().client();
  }

  /**
   * Returns a client with the token in an access Secret, which may do what the component may. It
   * waits for the {@link ResourceManager} to issue the token. The client is closed when the test
   * ends.
   *
   * @param accessSecret the whole name, such as {@code shoot-access-descheduler}
   */
  public KubernetesClient clientOf(String accessSecret) {
    ObjectKey key = new ObjectKey(namespace, accessSecret);
    Supplier<Optional<String>> token =
        () -> seed.get(Kinds.SECRETS, key).flatMap(TokenRequestor::tokenIn);
    if (!Polling.until(Duration.ofSeconds(30), () -> token.get().isPresent())) {
      throw new AssertionError(
          "the Secret " + key + " got no token; does it exist, and does resourceManager() run?");
    }
    KubernetesClient client = server().connectWith(server().address(), token.get().orElseThrow());
    clients.add(client);
    return client;
  }

  LocalApiServer server() {
    return taken.server();
  }

  /** Writes the Secrets that an extension's own clients for the shoot are made from. */
  void publishKubeconfig(Path file) {
    for (String name : List.of("gardener", "gardener-internal")) {
      publish(name, bytesOf(file));
    }
  }

  /** Writes the kubeconfig that pods mount next to their token. */
  void publishGenericKubeconfig(String name) {
    String authority = Base64.getEncoder().encodeToString(bytesOf(server().authority()));
    publish(name, GENERIC.formatted(server().address(), authority).getBytes(UTF_8));
  }

  void close() {
    clients.forEach(KubernetesClient::close);
    taken.giveBack();
  }

  private void publish(String name, byte[] kubeconfig) {
    seed.createOrPatch(
        Kinds.SECRETS,
        new ObjectKey(namespace, name),
        secret -> secret.set("data", Json.tree(Map.of("kubeconfig", kubeconfig))));
  }

  private static byte[] bytesOf(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

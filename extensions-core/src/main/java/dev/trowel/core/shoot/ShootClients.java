package dev.trowel.core.shoot;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.core.SecretData;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.client.ClientPool;
import dev.trowel.core.internal.shared.options.Copyable;
import dev.trowel.core.kubeconfig.Kubeconfig;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Makes clients for shoots from the kubeconfigs that the gardenlet keeps in their namespaces.
 * Immutable and thread-safe.
 *
 * <p>It reads the Secret {@code gardener-internal}, whose address works inside the seed, and falls
 * back to {@code gardener} if the first does not exist. A client inherits nothing from this
 * process. A kubeconfig with {@code exec}, an auth provider or impersonation is refused.
 */
public final class ShootClients extends Copyable<ShootClients> {
  private static final Duration UNTIL_ISSUED = Duration.ofSeconds(10);

  private final ApiClient seed;
  private boolean external = "external".equals(System.getenv("GARDENER_SHOOT_CLIENT"));
  private Duration timeout = Duration.ofSeconds(10);

  private ShootClients(ApiClient seed) {
    this.seed = seed;
  }

  /** As {@link #using(ApiClient)}, with a fabric8 client. */
  public static ShootClients using(KubernetesClient seed) {
    return using(ApiClient.of(seed));
  }

  /**
   * Reads Secrets with this client. {@code GARDENER_SHOOT_CLIENT=external} implies {@link
   * #external()}.
   */
  public static ShootClients using(ApiClient seed) {
    return new ShootClients(seed);
  }

  /** A copy for use outside the seed, which reads only the Secret {@code gardener}. */
  @CheckReturnValue
  public ShootClients external() {
    return copyWith(copy -> copy.external = true);
  }

  /** A copy whose clients give each request the given time. The default is 10 seconds. */
  @CheckReturnValue
  public ShootClients withRequestTimeout(Duration limit) {
    checkArgument(limit.toMillis() > 0, "the request timeout must be positive, but is %s", limit);
    return copyWith(copy -> copy.timeout = limit);
  }

  /**
   * A new client, which the caller must close. Do not keep it for long: its token is replaced every
   * few hours.
   *
   * @param namespace the shoot's namespace in the seed
   * @throws ExtensionException if the kubeconfig is refused; with a retry delay if it or its token
   *     is not there yet
   */
  public KubernetesClient open(String namespace) {
    return connect(secretIn(namespace));
  }

  /**
   * A client that a pool keeps for as long as the kubeconfig is unchanged. The caller closes the
   * loan. It fails as {@link #open} does.
   */
  public ClientPool.Loan borrow(ClientPool pool, String namespace) {
    SecretData secret = secretIn(namespace);
    String kubeconfig = secret.keys().contains("kubeconfig") ? secret.text("kubeconfig") : "";
    return pool.borrow(
        List.of(namespace, external, timeout),
        Hashing.sha256().hashString(kubeconfig, UTF_8),
        () -> connect(secret));
  }

  private SecretData secretIn(String namespace) {
    List<String> names = external ? List.of("gardener") : List.of("gardener-internal", "gardener");
    for (String name : names) {
      Optional<SecretData> secret = SecretData.read(seed, new ObjectKey(namespace, name));
      if (secret.isPresent()) {
        return secret.get();
      }
    }
    throw new ExtensionException(
            "the shoot has no kubeconfig yet: there is no Secret %s in the namespace %s"
                .formatted(String.join(" or ", names), namespace))
        .retryAfter(UNTIL_ISSUED);
  }

  private KubernetesClient connect(SecretData secret) {
    try {
      checkArgument(secret.keys().contains("kubeconfig"), "Required value");
      Kubeconfig kubeconfig = Kubeconfig.fromUntrusted(secret.text("kubeconfig"), true);
      if (!kubeconfig.hasCredentials()) {
        throw new ExtensionException(
                secret + ": data.kubeconfig: its token has not been issued yet")
            .retryAfter(UNTIL_ISSUED);
      }
      return kubeconfig.connect(
          config -> {
            config.setRequestTimeout(Ints.saturatedCast(timeout.toMillis()));
            config.setConnectionTimeout(config.getRequestTimeout());
          },
          http -> {});
    } catch (IllegalArgumentException e) {
      throw new ExtensionException(secret + ": data.kubeconfig", e);
    }
  }
}

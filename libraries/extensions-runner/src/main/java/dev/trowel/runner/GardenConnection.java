package dev.trowel.runner;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.error.Failure;
import dev.trowel.runner.internal.ConnectionFlags;
import dev.trowel.runner.internal.UsageException;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;

/**
 * The client of {@code $GARDEN_KUBECONFIG}. It is opened when first wanted, so that a bad file
 * fails only who asks, and only until it is mended. Thread-safe.
 */
final class GardenConnection implements AutoCloseable {
  private Optional<KubernetesClient> opened = Optional.empty();

  /** Empty if the variable is not set. A bad file is a usage error. */
  synchronized Optional<KubernetesClient> open() {
    opened = opened.or(() -> ConnectionFlags.connectByVariable("GARDEN_KUBECONFIG"));
    return opened;
  }

  /** The same for a running controller, where a bad file is the error of one call. */
  Optional<ApiClient> forCall() {
    try {
      return open().map(ApiClient::of);
    } catch (UsageException e) {
      throw new ExtensionException(Failure.messageOf(e));
    }
  }

  @Override
  public synchronized void close() {
    opened.ifPresent(KubernetesClient::close);
  }
}

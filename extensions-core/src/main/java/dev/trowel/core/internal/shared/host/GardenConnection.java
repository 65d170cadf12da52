package dev.trowel.core.internal.shared.host;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.error.Failure;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;

/**
 * The client of {@code $GARDEN_KUBECONFIG}. It is opened when first wanted, so that a bad file
 * fails only who asks, and only until it is mended. Thread-safe.
 */
public final class GardenConnection implements AutoCloseable {
  private Optional<KubernetesClient> opened = Optional.empty();

  /** Empty if the variable is not set. A bad file is an {@link IllegalArgumentException}. */
  public synchronized Optional<KubernetesClient> open() {
    opened = opened.or(() -> Connection.connectByVariable("GARDEN_KUBECONFIG"));
    return opened;
  }

  /** The same for a running controller, where a bad file is the error of one call. */
  public Optional<KubernetesClient> forCall() {
    try {
      return open();
    } catch (IllegalArgumentException e) {
      throw new ExtensionException(Failure.messageOf(e));
    }
  }

  @Override
  public synchronized void close() {
    opened.ifPresent(KubernetesClient::close);
  }
}

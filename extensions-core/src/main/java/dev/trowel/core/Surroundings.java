package dev.trowel.core;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.Cluster;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;

/**
 * What a provider's code can read around the object that it is called for. Thread-safe, and valid
 * until the call returns. Trowel implements this interface and may add methods to it.
 */
public interface Surroundings {
  /**
   * The shoot, seed and CloudProfile that the object belongs to.
   *
   * @throws ExtensionException if there is none; see {@link #findCluster}
   */
  Cluster cluster();

  /** The same. A backup kind has none, nor has an object outside a shoot's namespace. */
  Optional<Cluster> findCluster();

  /** The client of the seed. Do not close it. */
  KubernetesClient seedClient();

  /**
   * A client for the shoot's API server. It is made on first use and closed when the call ends.
   *
   * @throws ExtensionException if the shoot has no usable kubeconfig yet
   */
  KubernetesClient shootClient();

  /**
   * The Secret of {@code spec.secretRef}, read from the server once for each call. Its values are
   * blotted out of this call's error, in the status and in the log.
   *
   * @throws ExtensionException if there is no such Secret
   */
  SecretData secret();

  /**
   * Like {@link #secret()}, for another Secret in the object's namespace, such as {@code
   * ref-<name>}.
   */
  SecretData secret(String name);
}

package dev.trowel.core;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.model.Shoot.NamedResource;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Optional;

/**
 * Gives a provider's code access to what surrounds an extension object: its Cluster, its Secrets,
 * the seed and the shoot. An instance is thread-safe, and is valid until the call returns. Trowel
 * implements this interface and may add methods to it.
 */
public interface Surroundings {
  /**
   * The shoot, seed and CloudProfile that the object belongs to. For an actuator or a validator,
   * the Cluster is never older than the request that is served, and stays the same for the whole
   * call. To make sure of this, the first read asks the server for the Cluster's version, and waits
   * if the watch is behind.
   *
   * @throws ExtensionException if there is no Cluster; see {@link #findCluster}
   */
  Cluster cluster();

  /**
   * The Cluster, if there is one. A backup kind has none, nor has an object outside a shoot's
   * namespace.
   */
  Optional<Cluster> findCluster();

  /** A client for the seed. It refuses to write once this replica has lost its leadership. */
  ApiClient seed();

  /**
   * A client for the shoot.
   *
   * @throws ExtensionException if the shoot has no usable kubeconfig yet
   */
  ApiClient shoot();

  /** The fabric8 client of the seed. Do not close it. */
  KubernetesClient seedClient();

  /**
   * The fabric8 client of the shoot. Calls share it while the shoot's kubeconfig is unchanged, so
   * do not close it.
   *
   * @throws ExtensionException if the shoot has no usable kubeconfig yet
   */
  KubernetesClient shootClient();

  /**
   * The Secret of {@code spec.secretRef}, read from the server once for each call. Its values are
   * redacted from this call's error, in the status and in the log. The name of a region or a zone
   * is not redacted.
   *
   * @throws ExtensionException if there is no such Secret
   */
  SecretData secret();

  /**
   * A Secret in the object's namespace, such as {@code ref-<name>}, read from the server once for
   * each call. Its values are redacted as for {@link #secret()}.
   *
   * @throws ExtensionException if there is no such Secret
   */
  SecretData secret(String name);

  /**
   * Reads a Secret of the seed from the server each time, for values that are renewed while a call
   * runs. Its values are redacted as for {@link #secret()}. Empty if the Secret does not exist.
   */
  Optional<SecretData> readSecret(ObjectKey key);

  /**
   * The Secret behind a name in the Shoot's {@code spec.resources}, as the gardenlet has copied it
   * into the seed. Its values are redacted as for {@link #secret()}.
   *
   * @throws ExtensionException if there is no copy yet, or a configuration problem if the Shoot
   *     lists no Secret under the name
   */
  default SecretData referencedSecret(String name) {
    return secret(copyOf(name, "Secret").name());
  }

  /** As {@link #referencedSecret}, for a ConfigMap. It is read from the server each time. */
  default ConfigMap referencedConfigMap(String name) {
    ObjectKey key = copyOf(name, "ConfigMap");
    return seed()
        .get(ConfigMap.class, key)
        .orElseThrow(() -> new ExtensionException("ConfigMap " + key + " does not exist"));
  }

  private ObjectKey copyOf(String name, String kind) {
    return cluster().shoot().map(Shoot::resources).stream()
        .flatMap(List::stream)
        .filter(resource -> name.equals(resource.name()))
        .map(NamedResource::resourceRef)
        .filter(reference -> reference != null && kind.equals(reference.kind()))
        .findFirst()
        .map(reference -> new ObjectKey(cluster().name(), "ref-" + reference.name()))
        .orElseThrow(
            () ->
                new ExtensionException(
                    "the Shoot's spec.resources has no %s named \"%s\"".formatted(kind, name),
                    ErrorCode.CONFIGURATION_PROBLEM));
  }
}

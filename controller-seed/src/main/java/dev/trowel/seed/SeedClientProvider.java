package dev.trowel.seed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.trowel.core.SecretData;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.kubeconfig.Kubeconfig;
import dev.trowel.core.model.Seed;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Says how to reach the cluster that a Seed stands for. The garden's client is never used in its
 * place.
 */
@FunctionalInterface
public interface SeedClientProvider {
  /**
   * Describes the credentials for a seed cluster, and makes a client from them.
   *
   * @param identity equal for as long as the credentials stay the same; the client is replaced when
   *     it changes
   * @param connect makes the client
   * @param owned whether the controller closes the client
   */
  record Connection(Object identity, Supplier<KubernetesClient> connect, boolean owned) {}

  /**
   * Looks up the present credentials. This method is called at most every 5 seconds for each Seed.
   */
  Connection locate(Seed seed, KubernetesClient garden) throws Exception;

  /** A kubeconfig file for each Seed's name. A file that changes is read again. */
  static SeedClientProvider kubeconfigs(Map<String, Path> files) {
    Map<String, Path> copy = Map.copyOf(files);
    return (seed, garden) -> {
      Path file =
          Optional.ofNullable(copy.get(seed.name()))
              .orElseThrow(() -> new ExtensionException("no kubeconfig is configured for " + seed));
      return owning(
          Hashing.sha256().hashBytes(Files.readAllBytes(file)),
          file.toString(),
          () -> Kubeconfig.fromFile(file));
    };
  }

  /** The cluster that this process runs in, with its pod's service account. */
  static SeedClientProvider inCluster() {
    Supplier<Kubeconfig> ofPod =
        () ->
            Kubeconfig.inCluster()
                .orElseThrow(
                    () -> new IllegalArgumentException("this process does not run in a pod"));
    return (seed, garden) -> owning("in-cluster", "the service account", ofPod);
  }

  /** A client of the caller's, which is never closed. */
  static SeedClientProvider fixed(KubernetesClient client) {
    return (seed, garden) -> new Connection(client, () -> client, false);
  }

  /**
   * The key {@code kubeconfig} of the Secret in {@code spec.secretRef}. The kubeconfig may not run
   * a program, name a file or impersonate.
   */
  static SeedClientProvider fromSecretRef() {
    return (seed, garden) -> {
      ObjectKey key =
          seed.field(ObjectKey.class, "spec", "secretRef")
              .orElseThrow(
                  () ->
                      new ExtensionException(
                          seed
                              + ": spec.secretRef is absent, and Gardener's Seeds have had no such"
                              + " field since v1.87; use --seed-kubeconfig or --seed-in-cluster"));
      String text =
          SecretData.read(ApiClient.of(garden), key)
              .orElseThrow(() -> new ExtensionException("Secret " + key + " does not exist"))
              .text("kubeconfig");
      return owning(
          Hashing.sha256().hashString(text, UTF_8),
          "Secret " + key + ": data.kubeconfig",
          () -> Kubeconfig.fromUntrusted(text, false));
    };
  }

  private static Connection owning(
      Object identity, String source, Supplier<Kubeconfig> kubeconfig) {
    return new Connection(
        identity,
        () -> {
          try {
            return kubeconfig.get().connect();
          } catch (IllegalArgumentException e) {
            throw new ExtensionException(source, e);
          }
        },
        true);
  }
}

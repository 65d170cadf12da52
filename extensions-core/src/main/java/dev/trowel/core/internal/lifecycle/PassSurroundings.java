package dev.trowel.core.internal.lifecycle;

import static com.google.common.base.Preconditions.checkState;

import dev.trowel.core.SecretData;
import dev.trowel.core.Surroundings;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.failure.Redactor;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.internal.secret.Secrets;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.shoot.ShootClients;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The {@link Surroundings} of one pass. */
public class PassSurroundings implements Surroundings, AutoCloseable {
  private final Manager manager;
  private final Supplier<? extends ApiObject> resource;
  private final Supplier<Optional<Cluster>> cluster;
  private final Redactor redactor = new Redactor();
  private final Map<ObjectKey, SecretData> secrets = new ConcurrentHashMap<>();
  private @Nullable KubernetesClient shootClient;
  private volatile boolean closed;

  /** Reads nothing until it is asked. */
  public PassSurroundings(
      Manager manager,
      Supplier<? extends ApiObject> resource,
      Supplier<Optional<Cluster>> cluster) {
    this.manager = manager;
    this.resource = resource;
    this.cluster = cluster;
  }

  /** Knows the values of the Secrets that were read. */
  public Redactor redactor() {
    return redactor;
  }

  @Override
  public Cluster cluster() {
    return findCluster()
        .orElseThrow(
            () ->
                new ExtensionException(
                    resource.get() + " belongs to no shoot, so it has no Cluster"));
  }

  @Override
  public Optional<Cluster> findCluster() {
    return cluster.get();
  }

  @Override
  public KubernetesClient seedClient() {
    return manager.client();
  }

  @Override
  public synchronized KubernetesClient shootClient() {
    requireOpen();
    if (shootClient == null) {
      shootClient = ShootClients.using(manager.client()).open(resource.get().namespace());
    }
    return shootClient;
  }

  @Override
  public SecretData secret() {
    return secret(Secrets.referencedBy(resource.get()));
  }

  @Override
  public SecretData secret(String name) {
    return secret(new ObjectKey(resource.get().namespace(), name));
  }

  private SecretData secret(ObjectKey key) {
    return secrets.computeIfAbsent(
        key,
        absent -> {
          SecretData secret =
              Secrets.read(manager.api(), key)
                  .orElseThrow(() -> new ExtensionException("Secret " + key + " does not exist"));
          secret.keys().forEach(name -> redactor.hide(secret.bytes(name)));
          return secret;
        });
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (shootClient != null) {
      shootClient.close();
    }
  }

  final void requireOpen() {
    checkState(!closed, "%s: this context belongs to a call that has ended", resource.get());
  }
}

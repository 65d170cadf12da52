package dev.trowel.core.internal.shared.shoot;

import static com.google.common.base.Preconditions.checkState;

import dev.trowel.core.SecretData;
import dev.trowel.core.Surroundings;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.client.ClientPool;
import dev.trowel.core.internal.shared.error.Redactor;
import dev.trowel.core.internal.shared.secret.Secrets;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.shoot.ShootClients;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Surroundings} of one call, for a controller that calls a provider's code. Close it
 * when the call has ended. Thread-safe.
 */
public class CallSurroundings implements Surroundings, AutoCloseable {
  private final Pass pass;
  private final ClientPool pool;
  private final ApiObject resource;
  private final Optional<Cluster> cluster;
  private final Redactor redactor = new Redactor();
  private final Map<ObjectKey, SecretData> secrets = new ConcurrentHashMap<>();
  private ClientPool.@Nullable Loan shoot;
  private volatile boolean closed;

  /**
   * Reads nothing until it is asked.
   *
   * @param pool keeps the shoot's client; see {@link Setup#clients}
   */
  public CallSurroundings(
      Pass pass, ClientPool pool, ApiObject resource, Optional<Cluster> cluster) {
    this.pass = pass;
    this.pool = pool;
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
            () -> new ExtensionException(resource + " belongs to no shoot, so it has no Cluster"));
  }

  @Override
  public Optional<Cluster> findCluster() {
    return cluster;
  }

  @Override
  public ApiClient seed() {
    return pass.client();
  }

  @Override
  public synchronized ApiClient shoot() {
    requireOpen();
    if (shoot == null) {
      shoot = ShootClients.using(seed()).borrow(pool, resource.namespace());
    }
    return shoot.client().checkedBy(pass::checkLease);
  }

  @Override
  public KubernetesClient seedClient() {
    return seed().fabric8();
  }

  @Override
  public KubernetesClient shootClient() {
    return shoot().fabric8();
  }

  @Override
  public SecretData secret() {
    return secret(Secrets.referencedBy(resource));
  }

  @Override
  public SecretData secret(String name) {
    return secret(new ObjectKey(resource.namespace(), name));
  }

  @Override
  public Optional<SecretData> readSecret(ObjectKey key) {
    Optional<SecretData> found = SecretData.read(seed(), key);
    found.ifPresent(
        secret -> secret.keys().forEach(name -> redactor.hide(name, secret.bytes(name))));
    return found;
  }

  private SecretData secret(ObjectKey key) {
    return secrets.computeIfAbsent(
        key,
        absent ->
            readSecret(key)
                .orElseThrow(() -> new ExtensionException("Secret " + key + " does not exist")));
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (shoot != null) {
      shoot.close();
    }
    shoot = null;
  }

  /** Raises an {@link IllegalStateException} if the call has ended. */
  protected final void requireOpen() {
    checkState(!closed, "%s: this context belongs to a call that has ended", resource);
  }
}

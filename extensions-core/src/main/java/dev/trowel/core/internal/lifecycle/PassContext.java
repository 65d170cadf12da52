package dev.trowel.core.internal.lifecycle;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.trowel.core.Context;
import dev.trowel.core.SecretData;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.Writer;
import dev.trowel.core.internal.failure.Redactor;
import dev.trowel.core.internal.json.ProviderJson;
import dev.trowel.core.internal.runtime.Cancellation;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.internal.secret.Secrets;
import dev.trowel.core.internal.status.StatusPatches;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.ResultField;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.shoot.ShootClients;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The {@link Context} of one pass. */
final class PassContext<R extends ExtensionResource<?, ?>> implements Context, AutoCloseable {
  private final Manager manager;
  private final Writer<R> writer;
  private final Supplier<Cluster> cluster;
  private final Cancellation cancellation;
  private final Supplier<R> resource;
  private final Redactor redactor = new Redactor();
  private final Map<String, JsonNode> results = new ConcurrentHashMap<>();
  private final Map<ObjectKey, SecretData> secrets = new ConcurrentHashMap<>();
  private @Nullable KubernetesClient shootClient;
  private volatile boolean closed;

  PassContext(
      Manager manager, Writer<R> writer, Supplier<Cluster> cluster, Cancellation cancellation) {
    this.manager = manager;
    this.writer = writer;
    this.cluster = cluster;
    this.cancellation = cancellation;
    this.resource = Suppliers.memoize(writer::current);
  }

  /**
   * The version that the provider's code is handed. The first use fixes it; later writes do not
   * move it.
   */
  R resource() {
    return resource.get();
  }

  Map<String, JsonNode> results() {
    return results;
  }

  Redactor redactor() {
    return redactor;
  }

  @Override
  public Cluster cluster() {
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
      shootClient = ShootClients.using(manager.client()).open(resource().namespace());
    }
    return shootClient;
  }

  @Override
  public <T> T providerConfig(Class<T> type) {
    return resource().providerConfig(type);
  }

  @Override
  public SecretData secret() {
    R owner = resource();
    String name =
        owner
            .field(String.class, "spec", "secretRef", "name")
            .orElseThrow(
                () -> new ExtensionException(owner + ": spec.secretRef.name: Required value"));
    String namespace =
        owner
            .field(String.class, "spec", "secretRef", "namespace")
            .filter(given -> !given.isEmpty())
            .orElse(owner.namespace());
    return secret(new ObjectKey(namespace, name));
  }

  @Override
  public SecretData secret(String name) {
    return secret(new ObjectKey(resource().namespace(), name));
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
  public <T> Optional<T> state(Class<T> type) {
    return writer.current().state(type);
  }

  @Override
  public void saveState(Object state) {
    requireOpen();
    if (cancellation.isAtLeast(Cancellation.Reason.LEASE_LOST)) {
      throw new CancellationException(
          "the state was not saved, because another replica may be the leader by now");
    }
    ObjectNode encoded = ProviderJson.encode(state);
    writer.patch(
        Api.Part.STATUS,
        Writer.Guard.IDENTITY,
        now -> StatusPatches.editing(now, status -> status.set("state", encoded)));
  }

  @Override
  public void setProviderStatus(Object status) {
    requireOpen();
    results.put("providerStatus", ProviderJson.encode(status));
  }

  @Override
  public <T> void set(ResultField<T> field, T value) {
    requireOpen();
    results.put(field.name(), field.encode(resource(), value));
  }

  @Override
  public boolean isCancelled() {
    return cancellation.isCancelled();
  }

  @Override
  public void onCancel(Runnable action) {
    cancellation.onCancel(action);
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (shootClient != null) {
      shootClient.close();
    }
  }

  private void requireOpen() {
    checkState(!closed, "%s: this context belongs to a call that has ended", resource());
  }
}

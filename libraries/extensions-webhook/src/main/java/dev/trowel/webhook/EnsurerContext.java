package dev.trowel.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ApiObject;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Gives a method of an {@link Ensurer} the stored object, the Cluster and a client. Nothing is read
 * or decoded before it is asked for. Do not keep the context beyond the call.
 *
 * @param <T> the type of the part that the method is about
 */
public final class EnsurerContext<T> {
  private static final String POOL_LABEL = "worker.gardener.cloud/pool";

  private final RequestContext request;
  private final JsonNode object;
  private final Supplier<Optional<T>> old;

  EnsurerContext(RequestContext request, JsonNode object, Supplier<Optional<T>> old) {
    this.request = request;
    this.object = object;
    this.old = Suppliers.memoize(old::get);
  }

  /** Returns the part as it is stored; empty on creation, or if the stored object lacks it. */
  public Optional<T> old() {
    return old.get();
  }

  /** Returns the object's namespace. */
  public String namespace() {
    return request.namespace();
  }

  /** Returns a client for the seed. */
  public ApiClient client() {
    return request.client();
  }

  /**
   * Returns the Cluster that is named after the namespace. If there is none, as for the virtual
   * garden, it throws, and the write is refused.
   */
  public Cluster cluster() {
    return request.cluster();
  }

  /**
   * Returns the Kubernetes version of the worker pool that an OperatingSystemConfig is for, or else
   * the Shoot's. It needs the {@link #cluster}.
   */
  public String kubeletVersion() {
    String pool = object.at("/metadata/labels").path(POOL_LABEL).asText("");
    Optional<Shoot> shoot = cluster().shoot();
    return shoot
        .flatMap(it -> versionOfPool(it, pool))
        .or(() -> shoot.flatMap(Shoot::kubernetesVersion))
        .orElseThrow(
            () -> new ExtensionException(cluster() + ": its Shoot has no spec.kubernetes.version"));
  }

  private static Optional<String> versionOfPool(ApiObject shoot, String pool) {
    return shoot.field(JsonNode.class, "spec", "provider", "workers").stream()
        .flatMap(JsonNode::valueStream)
        .filter(worker -> pool.equals(worker.path("name").textValue()))
        .findFirst()
        .map(worker -> worker.at("/kubernetes/version").textValue());
  }
}

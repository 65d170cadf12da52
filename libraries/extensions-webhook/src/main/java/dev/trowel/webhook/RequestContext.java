package dev.trowel.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.model.Cluster;
import dev.trowel.webhook.internal.Caller;
import java.util.function.Supplier;

/**
 * Gives a webhook's handler the details of the request, the Cluster and clients. Each lookup is
 * made on first use, once for each request. Thread-safe. Do not keep the context or its clients
 * beyond the call.
 */
public final class RequestContext {
  /**
   * The operation under admission. Trowel registers webhooks for {@code CREATE} and {@code UPDATE}.
   */
  public enum Operation {
    CREATE,
    UPDATE,
    DELETE,
    CONNECT
  }

  /** The calling shoot cannot be found or reached, which is no verdict on the object. */
  static final class UnknownCallerException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    UnknownCallerException(RuntimeException cause) {
      super("could not add additional values to context: " + Failure.messageOf(cause), cause);
    }
  }

  private final Operation operation;
  private final boolean dryRun;
  private final String namespace;
  private final String subresource;
  private final Caller caller;
  private final Supplier<Cluster> cluster;
  private final Supplier<ApiClient> shootClient;

  RequestContext(JsonNode request, Operation operation, boolean fromShoot, Caller caller) {
    this.operation = operation;
    this.dryRun = request.path("dryRun").booleanValue();
    this.namespace = request.path("namespace").asText("");
    this.subresource = request.path("subResource").asText("");
    this.caller = caller;
    this.cluster =
        Suppliers.memoize(
            () ->
                fromShoot
                    ? ofCaller(() -> clusterOf(caller, caller.shootNamespace()))
                    : clusterOf(caller, namespace));
    this.shootClient =
        Suppliers.memoize(
            () -> {
              if (!fromShoot) {
                throw new ExtensionException("only a webhook that targets shoots has their client");
              }
              return ofCaller(caller::shootClient);
            });
  }

  /** Returns the operation under admission. */
  public Operation operation() {
    return operation;
  }

  /**
   * Returns whether the write is only tried out. A handler must have no side effects either way.
   */
  public boolean dryRun() {
    return dryRun;
  }

  /** Returns the object's namespace; empty for a cluster-scoped object. */
  public String namespace() {
    return namespace;
  }

  /** Returns the subresource, such as {@code status}; empty if the object itself is written. */
  public String subresource() {
    return subresource;
  }

  /**
   * Returns a client for the seed or garden whose API server calls. In a shoot webhook it is the
   * seed; see {@link #shootClient}.
   */
  public ApiClient client() {
    return caller.client();
  }

  /**
   * Returns the Cluster that is named after the object's namespace, or in a shoot webhook the
   * calling shoot's Cluster. If there is none, as for the namespace {@code garden}, it throws, and
   * the write is refused.
   */
  public Cluster cluster() {
    return cluster.get();
  }

  /** Returns an uncached client for the calling shoot. Only a shoot webhook has one. */
  public ApiClient shootClient() {
    return shootClient.get();
  }

  private static Cluster clusterOf(Caller caller, String namespace) {
    try {
      return caller.cluster(namespace).orElseThrow(() -> new ExtensionException("not found"));
    } catch (RuntimeException e) {
      throw new ExtensionException(
          "could not get cluster for namespace '%s'".formatted(namespace), e);
    }
  }

  private static <T> T ofCaller(Supplier<T> lookup) {
    try {
      return lookup.get();
    } catch (RuntimeException e) {
      throw new UnknownCallerException(e);
    }
  }
}

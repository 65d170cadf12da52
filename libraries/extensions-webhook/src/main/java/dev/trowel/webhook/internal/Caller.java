package dev.trowel.webhook.internal;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.model.Cluster;
import java.util.Optional;

/**
 * Looks up what an AdmissionReview does not say. A method is called only if a handler needs its
 * result, and may throw.
 */
public interface Caller extends AutoCloseable {
  /** The cluster that the webhook is registered in; for a shoot webhook, the seed. */
  ApiClient client();

  /** The Cluster that is named after a namespace of the seed. */
  Optional<Cluster> cluster(String namespace);

  /** The seed's namespace of the shoot whose API server calls. */
  String shootNamespace();

  /** A client for the shoot whose API server calls, good until the answer is given. */
  ApiClient shootClient();

  /** Releases what was borrowed for one request. */
  @Override
  default void close() {}
}

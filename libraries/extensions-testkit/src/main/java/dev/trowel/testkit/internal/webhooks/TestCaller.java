package dev.trowel.testkit.internal.webhooks;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.model.Cluster;
import dev.trowel.webhook.internal.Caller;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The caller in a test, where the one shoot is known beforehand. */
public record TestCaller(
    Supplier<ApiClient> seed,
    Function<String, Optional<Cluster>> clusters,
    String shootNamespace,
    Supplier<ApiClient> shoot)
    implements Caller {
  @Override
  public ApiClient client() {
    return seed.get();
  }

  @Override
  public Optional<Cluster> cluster(String namespace) {
    return clusters.apply(namespace);
  }

  @Override
  public ApiClient shootClient() {
    return shoot.get();
  }
}

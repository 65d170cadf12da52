package dev.trowel.core.internal.shared.client;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import dev.trowel.core.client.ApiClient;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Keeps a client for each of several clusters, for as long as its credentials are unchanged. A
 * client that is replaced or dropped is closed once nobody uses it. Thread-safe.
 */
public final class ClientPool implements AutoCloseable {
  /** Each holds a thread and a connection. The one that was used longest ago goes first. */
  private static final int MOST_CLIENTS = 300;

  private static final Duration IDLE_LIMIT = Duration.ofMinutes(5);

  /** One use of a client. Closing it does not close the client. */
  public interface Loan extends AutoCloseable {
    /** The client. Do not close the fabric8 client under it. */
    ApiClient client();

    @Override
    void close();
  }

  /** A client with its users, of which the pool is one. */
  private record Kept(Object credentials, ApiClient client, AtomicInteger users) implements Loan {
    boolean retain() {
      return users.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    @Override
    public void close() {
      if (users.decrementAndGet() == 0) {
        client.fabric8().close();
      }
    }
  }

  private final com.google.common.cache.Cache<Object, Kept> kept =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumSize(MOST_CLIENTS)
          .expireAfterAccess(IDLE_LIMIT)
          .<Object, Kept>removalListener(removal -> requireNonNull(removal.getValue()).close())
          .build();
  private volatile boolean closed;

  /**
   * The client for a cluster. The caller closes the loan, once.
   *
   * @param cluster names the cluster
   * @param credentials equal for as long as the same client will do
   * @param connect makes a new client, which the pool closes
   */
  public Loan borrow(Object cluster, Object credentials, Supplier<KubernetesClient> connect) {
    Kept known = kept.getIfPresent(cluster);
    if (known != null
        && known.credentials.equals(credentials)
        && !known.client.fabric8().getHttpClient().isClosed()
        && known.retain()) {
      return known;
    }
    Kept fresh = new Kept(credentials, ApiClient.of(connect.get()), new AtomicInteger(2));
    kept.put(cluster, fresh);
    if (closed) {
      drop(cluster);
    }
    return fresh;
  }

  /** Lets go of the client for a cluster. */
  public void drop(Object cluster) {
    kept.invalidate(cluster);
  }

  /** Lets go of the clients that have not been borrowed for five minutes. */
  public void dropIdle() {
    kept.cleanUp();
  }

  @Override
  public void close() {
    closed = true;
    kept.invalidateAll();
  }
}

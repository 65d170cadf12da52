package dev.trowel.seed;

import dev.trowel.core.internal.client.Api;
import dev.trowel.core.model.Seed;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One client for each Seed: made on first use, replaced when its credentials change, and closed
 * when nobody uses it any more.
 */
final class SeedClients {
  /** One use of a client. Closing it does not close the client. */
  record Use(KubernetesClient client, String version, Runnable release) implements AutoCloseable {
    @Override
    public void close() {
      release.run();
    }
  }

  /** A client with its users, of which the cache is one. */
  private static final class Shared {
    final String uid;
    final SeedClientProvider.Connection connection;
    final KubernetesClient client;
    final AtomicInteger users = new AtomicInteger(1);

    Shared(String uid, SeedClientProvider.Connection connection) {
      this.uid = uid;
      this.connection = connection;
      this.client = connection.connect().get();
    }

    void release() {
      if (users.decrementAndGet() == 0 && connection.owned()) {
        client.close();
      }
    }
  }

  /** Has a lock of its own, so that a slow Seed delays no other. */
  private final class Slot {
    private @Nullable Shared shared;
    private @Nullable String version;
    private long checkedAt;

    synchronized Use use(Seed seed) throws Exception {
      if (shared != null && !shared.uid.equals(seed.uid())) {
        drop();
      }
      if (shared == null || version == null || System.nanoTime() - checkedAt >= refresh.toNanos()) {
        version = null;
        SeedClientProvider.Connection connection = provider.locate(seed, garden);
        if (shared == null || !shared.connection.identity().equals(connection.identity())) {
          drop();
          shared = new Shared(seed.uid(), connection);
        }
        version =
            Api.withoutRepeats(shared.client)
                .send("GET", "/version", "application/json", null)
                .at("gitVersion")
                .map(text -> text.as(String.class))
                .orElse("");
        checkedAt = System.nanoTime();
      }
      shared.users.incrementAndGet();
      return new Use(shared.client, version, shared::release);
    }

    synchronized void drop() {
      if (shared != null) {
        shared.release();
      }
      shared = null;
    }
  }

  private final SeedClientProvider provider;
  private final KubernetesClient garden;
  private final Duration refresh;
  private final Map<String, Slot> slots = new ConcurrentHashMap<>();

  SeedClients(SeedClientProvider provider, KubernetesClient garden, Duration refresh) {
    this.provider = provider;
    this.garden = garden;
    this.refresh = refresh;
  }

  /** A client whose server has answered lately. */
  Use use(Seed seed) throws Exception {
    return slots.computeIfAbsent(seed.name(), name -> new Slot()).use(seed);
  }

  void drop(String name) {
    Optional.ofNullable(slots.get(name)).ifPresent(Slot::drop);
  }

  void dropAll() {
    slots.values().forEach(Slot::drop);
  }
}

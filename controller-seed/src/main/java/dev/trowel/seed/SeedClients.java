package dev.trowel.seed;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.client.ClientPool;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Seed;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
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

  /** Has a lock of its own, so that a slow Seed delays no other. */
  private final class Slot {
    private String uid = "";
    private SeedClientProvider.@Nullable Connection connection;

    /** A client that must not be closed, and so stays out of the pool. */
    private @Nullable KubernetesClient unowned;

    private @Nullable String version;
    private long checkedAt;

    synchronized Use use(Seed seed) throws Exception {
      if (!uid.equals(seed.uid())) {
        drop();
        uid = seed.uid();
      }
      if (connection == null
          || version == null
          || System.nanoTime() - checkedAt >= refresh.toNanos()) {
        version = null;
        SeedClientProvider.Connection found = provider.locate(seed, garden);
        if (connection == null || !connection.identity().equals(found.identity())) {
          drop();
          unowned = found.owned() ? null : found.connect().get();
        }
        connection = found;
        try (Use use = borrow(found, "")) {
          String answer =
              ApiClient.of(use.client())
                  .withoutRepeats()
                  .send("GET", "/version", "application/json", null);
          version = Json.read(answer, JsonNode.class).path("gitVersion").asText("");
        }
        checkedAt = System.nanoTime();
      }
      return borrow(connection, version);
    }

    synchronized void drop() {
      pool.drop(this);
      connection = null;
    }

    private Use borrow(SeedClientProvider.Connection way, String knownVersion) {
      if (unowned != null) {
        return new Use(unowned, knownVersion, () -> {});
      }
      ClientPool.Loan loan = pool.borrow(this, way.identity(), way.connect());
      return new Use(loan.client().fabric8(), knownVersion, loan::close);
    }
  }

  private final SeedClientProvider provider;
  private final KubernetesClient garden;
  private final ClientPool pool;
  private final Duration refresh;
  private final Map<String, Slot> slots = new ConcurrentHashMap<>();

  SeedClients(
      SeedClientProvider provider, KubernetesClient garden, ClientPool pool, Duration refresh) {
    this.provider = provider;
    this.garden = garden;
    this.pool = pool;
    this.refresh = refresh;
  }

  /** A client whose server has answered lately. */
  Use use(Seed seed) throws Exception {
    return slots.computeIfAbsent(seed.name(), name -> new Slot()).use(seed);
  }

  void drop(String name) {
    Optional.ofNullable(slots.get(name)).ifPresent(Slot::drop);
  }
}

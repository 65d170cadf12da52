package dev.trowel.seed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.internal.shared.client.ClientPool;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Seed;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@WithSeed
class SeedClientsTest {
  @Test
  void theVersionIsReadAgainAndNewCredentialsGetANewClient(TestSeed garden) throws Exception {
    AtomicInteger credentials = new AtomicInteger();

    ClientPool pool = new ClientPool();
    SeedClients clients =
        new SeedClients(
            (seed, unused) ->
                new SeedClientProvider.Connection(
                    credentials.get(),
                    () -> garden.faults().newClient(LocalApiServer.shared()),
                    true),
            garden.client(),
            pool,
            Duration.ZERO);
    Seed seed = Json.read("{\"metadata\":{\"name\":\"a\",\"uid\":\"1\"}}", Seed.class);

    KubernetesClient replaced;
    try (SeedClients.Use first = clients.use(seed);
        SeedClients.Use second = clients.use(seed)) {
      assertThat(second.client()).isSameAs(first.client());
      assertThat(garden.requests())
          .extracting(ApiRequest::path)
          .containsExactly("/version", "/version");
      credentials.incrementAndGet();
      try (SeedClients.Use third = clients.use(seed)) {
        assertThat(third.client()).isNotSameAs(first.client());
      }
      replaced = first.client();
      assertThat(replaced.getHttpClient().isClosed()).isFalse();
    }
    assertThat(replaced.getHttpClient().isClosed()).isTrue();
    pool.close();
  }
}

package dev.trowel.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.internal.shared.client.ClientPool;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import org.junit.jupiter.api.Test;

class ClientPoolTest {
  @Test
  void aClientIsKeptForEachClusterUntilThePoolIsClosed() {
    KubernetesClient kept;
    try (ClientPool pool = new ClientPool()) {
      kept = useOnce(pool, "a", "token");

      assertThat(useOnce(pool, "a", "token")).isSameAs(kept);
      assertThat(useOnce(pool, "b", "token")).isNotSameAs(kept);
      assertThat(isClosed(kept)).isFalse();
    }
    assertThat(isClosed(kept)).isTrue();
  }

  @Test
  void aReplacedClientIsClosedByItsLastUser() {
    try (ClientPool pool = new ClientPool()) {
      KubernetesClient old;
      try (ClientPool.Loan loan = pool.borrow("a", "first", ClientPoolTest::connect)) {
        old = loan.client().fabric8();

        assertThat(useOnce(pool, "a", "second")).isNotSameAs(old);
        assertThat(isClosed(old)).isFalse();
      }
      assertThat(isClosed(old)).isTrue();
    }
  }

  @Test
  void aClientThatWasDroppedOrClosedIsNotLentAgain() {
    try (ClientPool pool = new ClientPool()) {
      KubernetesClient dropped = useOnce(pool, "a", "token");
      pool.drop("a");
      assertThat(isClosed(dropped)).isTrue();

      useOnce(pool, "a", "token").close();

      assertThat(isClosed(useOnce(pool, "a", "token"))).isFalse();
    }
  }

  @Test
  void aClosedPoolKeepsNothing() {
    ClientPool pool = new ClientPool();
    pool.close();

    assertThat(isClosed(useOnce(pool, "a", "token"))).isTrue();
  }

  private static KubernetesClient useOnce(ClientPool pool, String cluster, String credentials) {
    try (ClientPool.Loan loan = pool.borrow(cluster, credentials, ClientPoolTest::connect)) {
      return loan.client().fabric8();
    }
  }

  private static KubernetesClient connect() {
    Config config = new ConfigBuilder(Config.empty()).withMasterUrl("http://127.0.0.1:1").build();
    return new KubernetesClientBuilder().withConfig(config).build();
  }

  private static boolean isClosed(KubernetesClient client) {
    return client.getHttpClient().isClosed();
  }
}

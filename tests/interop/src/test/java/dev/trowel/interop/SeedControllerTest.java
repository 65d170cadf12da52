package dev.trowel.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.resource.AnyObject;
import dev.trowel.interop.landscape.Kind;
import dev.trowel.interop.landscape.Kubernetes;
import dev.trowel.interop.landscape.Program;
import dev.trowel.interop.landscape.SeedNetwork;
import dev.trowel.interop.landscape.Server;
import dev.trowel.interop.landscape.Waiting;
import dev.trowel.testkit.LocalApiServer;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Trowel's Seed controller on a third cluster, which has no gardenlet. */
@ExtendWith(OneAtATime.class)
class SeedControllerTest {
  private static final Duration LIMIT = Duration.ofMinutes(2);

  @Test
  void itBootstrapsASeedAndReleasesIt() {
    try (Server garden = Server.named("garden");
        LocalApiServer cluster = Kubernetes.startApiServer("west");
        Server west = Server.named("west")) {
      AnyObject seed =
          garden.api().create(Kind.SEED.resource, "", new SeedNetwork("west", 3).seed());
      Waiting.until(
          "the Seed has its namespace", LIMIT, () -> garden.get(Kind.NAMESPACE, "", "seed-west"));

      try (Program controller =
          TrowelChart.start(
              garden,
              "seed",
              "{enabled: true, name: west, kubeconfigSecret: west}",
              "--seed-name=west",
              "--seed-kubeconfig=" + cluster.kubeconfig())) {
        Waiting.until(
            "the Seed is bootstrapped",
            LIMIT,
            () -> {
              controller.requireAlive();
              AnyObject current = garden.get(Kind.SEED, "", "west");
              assertThat(ShootStory.operationOf(current))
                  .as("%s", current.json().at("/status/lastOperation"))
                  .endsWith("Succeeded");
              assertThat(Server.condition(current, "Bootstrapped").path("status").asText())
                  .isEqualTo("True");
            });
        assertThat(west.api().serves(Kind.WORKER.all())).isTrue();
        assertThat(west.find(Kind.PRIORITY_CLASS, "", "gardener-system-900")).isPresent();
        assertThat(garden.find(Kind.BACKUP_BUCKET, "", seed.uid())).isPresent();

        garden.api().delete(seed);

        Waiting.until(
            "the Seed is gone",
            LIMIT,
            () ->
                assertThat(
                        garden
                            .find(Kind.SEED, "", "west")
                            .map(it -> it.json().at("/status/lastOperation")))
                    .isEmpty());
        assertThat(west.find(Kind.PRIORITY_CLASS, "", "gardener-system-900")).isEmpty();
        assertThat(garden.find(Kind.BACKUP_BUCKET, "", seed.uid())).isEmpty();
      }
      Audit.assertNothingWasForbidden("garden");
    }
  }
}

package dev.trowel.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.controller.Controller;
import dev.trowel.core.model.OperationType;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import dev.trowel.webhook.Webhook;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest(properties = "trowel.enabled=false")
@WithSeed
class AcmeApplicationTest {
  @Autowired Controller[] controllers;
  @Autowired Webhook[] webhooks;
  @Autowired NetworkActuator networks;

  @Test
  void aShootGetsANetworkAndLosesIt(TestSeed seed) {
    seed.start(controllers);
    seed.serve(webhooks);

    Infrastructure infrastructure =
        seed.create(Infrastructure.class, "{type: acme, region: north}");
    seed.awaitSucceeded(infrastructure, OperationType.CREATE);
    assertThat(networks.hasNetwork(infrastructure)).isTrue();

    seed.deleteAndAwaitGone(infrastructure);
    assertThat(networks.hasNetwork(infrastructure)).isFalse();
  }
}

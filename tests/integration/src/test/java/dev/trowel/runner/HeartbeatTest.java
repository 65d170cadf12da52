package dev.trowel.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@WithSeed
class HeartbeatTest {
  @Test
  void eachBeatIsOneRequestThatCreatesOrRenewsTheLease(TestSeed seed) {
    seed.start(new Heartbeat("provider-acme", seed.namespace(), Duration.ofSeconds(1)));

    await()
        .untilAsserted(
            () ->
                assertThat(seed.requests())
                    .filteredOn(request -> request.path().contains("/leases"))
                    .allMatch(
                        request ->
                            request
                                .body()
                                .matches(".*\"renewTime\":\"[-\\d]{10}T[:\\d]{8}\\.\\d{6}Z\".*"))
                    .extracting(ApiRequest::method)
                    .startsWith("PATCH", "PATCH", "PATCH"));
    assertThat(
            seed.client()
                .leases()
                .inNamespace(seed.namespace())
                .withName("gardener-extension-heartbeat")
                .require()
                .getSpec()
                .getHolderIdentity())
        .isEqualTo("provider-acme");
  }
}

package dev.trowel.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.FaultInjector;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import dev.trowel.testkit.internal.ChildJvm;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One API server plays both clusters. What is sent to which, two proxies tell. */
@WithSeed
@Tag("slow")
class WebhookProcessTest {
  private static final List<String> ON_LOOPBACK =
      List.of(
          "--webhook-config-mode=url",
          "--webhook-config-url=127.0.0.1",
          "--webhook-config-server-host=127.0.0.1",
          "--webhook-config-server-port=0",
          "--disable-webhooks=second");

  private final FaultInjector garden = new FaultInjector();
  @TempDir Path directory;

  @AfterEach
  void closeProxy() {
    garden.close();
  }

  @Test
  void anAdmissionRegistersInTheGardenAndKeepsItsCertificatesWhereItRuns(TestSeed seed)
      throws Exception {
    try (ChildJvm admission =
        start(
            seed,
            Map.of("IN_GARDEN", "true", "WEBHOOK_CONFIG_NAMESPACE", seed.namespace()),
            ON_LOOPBACK)) {
      awaitMutation(seed, admission);
      admission.terminate();

      assertThat(admission.awaitExit()).isZero();
      assertThat(written(garden.requests())).containsOnly("mutatingwebhookconfigurations");
      assertThat(written(seed.requests())).containsOnly("secrets");
    }
  }

  @Test
  void anExtensionRegistersInTheSeedAlthoughItHasTheGardensKubeconfig(TestSeed seed)
      throws Exception {
    try (ChildJvm extension = start(seed, Map.of(), ON_LOOPBACK)) {
      awaitMutation(seed, extension);

      assertThat(garden.requests()).isEmpty();
    }
  }

  @Test
  void withoutAWebhookFlagItCanRunWithoutWebhooks(TestSeed seed) throws Exception {
    try (ChildJvm extension = start(seed, Map.of(), List.of())) {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> written(seed.requests()).contains("gardener-extension-heartbeat"));

      assertThat(seed.requests()).noneMatch(request -> request.path().contains("webhook"));
    }
  }

  @Test
  void anUnknownWebhookCannotBeDisabled(TestSeed seed) throws Exception {
    try (ChildJvm extension =
        start(seed, Map.of(), List.of("--webhook-config-mode=url", "--disable-webhooks=third"))) {
      assertThat(extension.awaitExit()).isEqualTo(2);
      assertThat(extension.lines())
          .singleElement()
          .asString()
          .contains("cannot disable unknown webhook \"third\"");
    }
  }

  /** The last segment of each write's path. */
  private static List<String> written(List<ApiRequest> requests) {
    return requests.stream()
        .filter(ApiRequest::isWrite)
        .map(request -> request.path().replaceAll(".*/|\\?.*", ""))
        .toList();
  }

  private static void awaitMutation(TestSeed seed, ChildJvm process) {
    await()
        .atMost(Duration.ofMinutes(3)) // The process first makes two RSA keys.
        .untilAsserted(
            () ->
                assertThat(
                        seed.client()
                            .configMaps()
                            .inNamespace(seed.namespace())
                            .resource(
                                new ConfigMapBuilder()
                                    .withNewMetadata()
                                    .withGenerateName("map-")
                                    .endMetadata()
                                    .build())
                            .create()
                            .getData())
                    .as("with the output %s", process.lines())
                    .isEqualTo(Map.of("by", "first")));
  }

  private ChildJvm start(TestSeed seed, Map<String, String> variables, List<String> flags)
      throws IOException {
    Map<String, String> environment = new HashMap<>(variables);
    environment.put("NAMESPACE", seed.namespace());
    environment.put("GARDEN_KUBECONFIG", garden.kubeconfig(LocalApiServer.shared()).toString());
    Stream<String> common =
        Stream.of(
            "--kubeconfig=" + seed.faults().kubeconfig(LocalApiServer.shared()),
            "--leader-election=false",
            "--heartbeat-namespace=" + seed.namespace(),
            "--health-bind-address=0",
            "--metrics-bind-address=0");
    return new ChildJvm(
        directory,
        SampleAdmission.class.getName(),
        Stream.concat(common, flags.stream()).toList(),
        environment);
  }
}

package dev.trowel.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.controller.Controller;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.Banner;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.LivenessState;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** An application whose one controller sends no request. {@code tests/hosts} has real ones. */
class StarterTest {
  @ImportAutoConfiguration({TrowelAutoConfiguration.class, HealthAutoConfiguration.class})
  static class Application {
    final AtomicBoolean warm = new AtomicBoolean(true);

    @Bean
    KubernetesClient client() {
      Config nowhere =
          new ConfigBuilder(Config.empty()).withMasterUrl("http://127.0.0.1:0").build();
      return new KubernetesClientBuilder().withConfig(nowhere).build();
    }

    @Bean
    Controller idle() {
      return Controller.of("idle", List.of(), setup -> setup.readyOnlyIf(warm::get, "it is cold"));
    }
  }

  @Test
  void theControllersRunOnTheHostsClientAndCountForItsProbes() {
    try (ConfigurableApplicationContext context = run()) {
      ApplicationAvailability probes = context.getBean(ApplicationAvailability.class);
      HealthIndicator indicator = context.getBean(HealthIndicator.class);
      Awaitility.await()
          .until(() -> probes.getReadinessState() == ReadinessState.ACCEPTING_TRAFFIC);
      assertThat(indicator.health().getStatus()).isEqualTo(Status.UP);

      context.getBean(Application.class).warm.set(false);
      assertThat(probes.getReadinessState()).isEqualTo(ReadinessState.REFUSING_TRAFFIC);
      assertThat(probes.getLivenessState()).isEqualTo(LivenessState.CORRECT);
      assertThat(indicator.health().getDetails()).containsEntry("reasons", List.of("it is cold"));

      context.getBean(KubernetesClient.class).close();
      assertThat(probes.getLivenessState()).isEqualTo(LivenessState.BROKEN);
      assertThat(indicator.health().getStatus()).isEqualTo(Status.DOWN);
    }
  }

  @Test
  void theControllersStopAndStartWithTheContext() {
    try (ConfigurableApplicationContext context = run()) {
      ExtensionLifecycle extension = context.getBean(ExtensionLifecycle.class);
      assertThat(extension.isLeader()).isTrue();
      context.stop();
      assertThat(extension.isLeader()).isFalse();
      context.start();
      assertThat(extension.isLeader()).isTrue();
    }
  }

  @Test
  void theApplicationRunsWithAllControllersSwitchedOff() {
    try (ConfigurableApplicationContext context = run("--disable-controllers=heartbeat,idle")) {
      assertThat(context.getBean(ExtensionLifecycle.class).isRunning()).isTrue();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--trowel.nmae=x | [trowel.nmae] were left unbound",
        "--trowel.leader-election.enabeld=false | [trowel.leader-election.enabeld] were left",
        "--idel-max-concurrent-reconciles=2 | trowel.workers: there is no controller \"idel\"",
        "--disable-controllers=idel | the known ones are idle, heartbeat",
        "--leader-election | leader election needs a namespace; set trowel.namespace",
        "--spring.application.name= | set spring.application.name or trowel.name",
        "--health-bind-address=8081 | trowel.health-bind-address 8081: expected host:port",
        "--kubeconfig=absent.yaml | absent.yaml: it is not a readable file",
        "--config-file=absent.yaml | --config-file absent.yaml cannot be read"
      })
  void aMistakeStopsTheStartAndIsNamed(String argument, String message) {
    assertThatThrownBy(() -> run(argument).close()).hasStackTraceContaining(message);
  }

  @Test
  void theChartsArgumentsBecomeProperties(@TempDir Path directory) throws IOException {
    Path config = Files.writeString(directory.resolve("config.yaml"), "acme: {region: north}");
    try (ConfigurableApplicationContext context =
        run(
            "--trowel.enabled=false",
            "--spring.application.name=Provider Acme",
            "--config-file=" + config,
            "--leader-election-namespace=extension-a",
            "--metrics-bind-address=:8080",
            "--heartbeat-renew-interval-seconds=7",
            "--idle-max-concurrent-reconciles=3",
            "--webhook-config-mode=url-service",
            "--webhook-config-service-port=443",
            "--webhook-config-server-port=10250")) {
      TrowelProperties properties = context.getBean(TrowelProperties.class);
      WebhookSettings webhooks =
          Settings.of(properties, context.getEnvironment(), context.getBean(KubernetesClient.class))
              .forWebhooks();

      assertThat(properties.heartbeat().interval()).isEqualTo(Duration.ofSeconds(7));
      assertThat(properties.workers()).isEqualTo(Map.of("idle", 3));
      assertThat(webhooks.fullName()).isEqualTo("gardener-extension-provider-acme");
      assertThat(webhooks.namespace()).isEqualTo("extension-a");
      assertThat(webhooks.mode()).isEqualTo(WebhookSettings.Mode.URL_SERVICE);
      assertThat(webhooks.port()).isEqualTo(10250);
      assertThat(webhooks.servicePort()).hasValue(443);
      assertThat(context.getEnvironment().getProperty("acme.region")).isEqualTo("north");
      assertThat(context.getEnvironment().getProperty("server.port")).isEqualTo("8082");
      assertThat(context.getBean(ExtensionLifecycle.class).isRunning()).isFalse();
    }
  }

  private static ConfigurableApplicationContext run(String... arguments) {
    return new SpringApplicationBuilder(Application.class)
        .bannerMode(Banner.Mode.OFF)
        .properties("spring.application.name=provider-acme")
        .run(arguments);
  }
}

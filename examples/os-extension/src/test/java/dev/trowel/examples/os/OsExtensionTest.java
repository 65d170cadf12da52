package dev.trowel.examples.os;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.trowel.core.SecretData;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.model.LastError;
import dev.trowel.core.model.OperationType;
import dev.trowel.kinds.OperatingSystemConfig;
import dev.trowel.testkit.ActuatorContract;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The extension has only the rights that its chart grants. */
class OsExtensionTest extends ActuatorContract<OperatingSystemConfig> {
  private static String chart;

  @BeforeAll
  static void renderChart() throws Exception {
    Optional<Path> helm = LocalApiServer.program("helm");
    assumeTrue(helm.isPresent() || "true".equals(System.getenv("CI")), "helm is not installed");
    Process process =
        new ProcessBuilder(helm.orElseThrow().toString(), "template", "example", "chart").start();
    chart = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor())
        .as(new String(process.getErrorStream().readAllBytes(), UTF_8))
        .isZero();
  }

  @Override
  protected Optional<String> rbac() {
    return Optional.of(chart);
  }

  @Override
  protected Class<OperatingSystemConfig> kind() {
    return OperatingSystemConfig.class;
  }

  @Override
  protected Controller controller() {
    return OsExtension.controller();
  }

  @Test
  @Tag("slow")
  void survivesFaults() {
    sweepFaults();
  }

  @Override
  protected String spec() {
    return """
    type: example
    purpose: provision
    providerConfig: {ntpServers: [a.example.com, 192.0.2.1]}
    units:
      - {name: init.service, content: "[Service]"}
    files:
      - path: /var/lib/token
        permissions: 416
        content: {secretRef: {name: cloudprovider, dataKey: token}}
    """;
  }

  @Override
  protected void prepare(TestSeed seed) {
    seed.setCredentials(Map.of("token", "from a Secret"));
  }

  @Test
  void theUserDataProvisionsAMachine(TestSeed seed, @TempDir Path directory) throws Exception {
    OperatingSystemConfig config = seed.awaitSucceeded(create(seed, spec()), OperationType.CREATE);
    SecretData secret =
        SecretData.read(ApiClient.of(seed.client()), config.status().cloudConfig().secretRef())
            .orElseThrow();
    Path script = Files.write(directory.resolve("user-data"), secret.bytes("cloud_config"));
    Path systemctl = Files.writeString(directory.resolve("systemctl"), "#!/bin/sh\necho \"$*\"\n");
    assertThat(systemctl.toFile().setExecutable(true)).isTrue();
    Path root = directory.resolve("root");

    ProcessBuilder bash = new ProcessBuilder("bash", script.toString()).redirectErrorStream(true);
    bash.environment().put("PROVISION_ROOT", root.toString());
    bash.environment().put("PATH", directory + ":" + System.getenv("PATH"));
    Process process = bash.start();

    assertThat(process.inputReader(UTF_8).lines())
        .containsExactly(
            "enable --now containerd.service",
            "daemon-reload",
            "enable -- init.service",
            "restart --no-block -- init.service");
    assertThat(process.waitFor()).isZero();
    assertThat(root.resolve("var/lib/token")).hasContent("from a Secret");
    assertThat(root.resolve("etc/systemd/system/init.service")).hasContent("[Service]");
    assertThat(root.resolve("etc/systemd/timesyncd.conf.d/gardener.conf"))
        .hasContent("[Time]\nNTP=a.example.com 192.0.2.1\n");
  }

  @Test
  void runningNodesGetTheTimeServersThatAreConfigured(TestSeed seed) {
    OperatingSystemConfig config = create(seed, "{type: example, purpose: reconcile}");
    assertThat(seed.awaitSucceeded(config, OperationType.CREATE).status().extensionFiles())
        .isEmpty();

    seed.requestReconcile(config, "providerConfig: {ntpServers: [b.example.com]}");
    OperatingSystemConfig.Status status =
        seed.awaitSucceeded(config, OperationType.RECONCILE).status();
    assertThat(status.cloudConfig()).isNull();
    OperatingSystemConfig.File file = status.extensionFiles().get(0);
    assertThat(file.content().inline().text()).contains("NTP=b.example.com");
    assertThat(status.extensionUnits().get(0).filePaths()).containsExactly(file.path());

    seed.requestReconcile(config, "providerConfig: {ntpServers: [\"a\\nb\"]}");
    LastError error = seed.awaitError(config);
    assertThat(error.description()).contains("ntpServers[0]");
    assertThat(error.codes()).containsExactly(ErrorCode.CONFIGURATION_PROBLEM);
  }

  @Test
  void itNeedsNeitherWebhooksNorHelm() {
    assertThat(List.of("dev/trowel/webhook/Webhooks.class", "com/sun/jna/Native.class"))
        .allMatch(name -> getClass().getClassLoader().getResource(name) == null);
  }

  private OperatingSystemConfig create(TestSeed seed, String spec) {
    prepare(seed);
    seed.restrictTo(chart);
    seed.start(controller());
    return seed.create(OperatingSystemConfig.class, spec);
  }
}

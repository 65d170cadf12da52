package dev.trowel.examples.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.trowel.core.controller.Controller;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.model.LastError;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.kinds.Network;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.ServiceContract;
import dev.trowel.testkit.TestSeed;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The extension has only the rights that its chart grants. */
@Tag("slow")
class NetworkExtensionTest extends ServiceContract<Network> {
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
  protected Class<Network> kind() {
    return Network.class;
  }

  @Override
  protected Controller controller() {
    return NetworkExtension.controller();
  }

  @Test
  void survivesFaults() {
    sweepFaults();
  }

  @Override
  protected String spec() {
    return "{type: example, podCIDR: 10.1.0.0/16, serviceCIDR: 10.2.0.0/16}";
  }

  @Test
  void theShootGetsTheChartAndKeepsItWhileTheConfigIsBad(TestSeed seed) {
    seed.shoot();
    seed.resourceManager();
    seed.restrictTo(chart);
    seed.start(controller(), NetworkExtension.health());
    Network network = seed.awaitSucceeded(seed.create(Network.class, spec()), OperationType.CREATE);

    assertThat(network.field(String.class, "status", "ipFamilies", "0")).contains("IPv4");
    assertThat(inShoot(seed, "DaemonSet").namespace()).isEqualTo("kube-system");
    assertThat(inShoot(seed, "DaemonSet").json().findValue("image").asText())
        .startsWith("docker.io/alpine/k8s:");
    assertThat(conflist(seed)).contains("\"mtu\":1460", "10.1.0.0/16");
    seed.await(
        network,
        "be healthy",
        now -> now.conditions().stream().anyMatch(it -> it.status().equals(ConditionStatus.TRUE)));

    seed.requestReconcile(network, "providerConfig: {mtu: 9000}");
    seed.awaitSucceeded(network, OperationType.RECONCILE);
    seed.requestReconcile(network, "providerConfig: {mtu: 77}");
    LastError error = seed.awaitError(network);

    assertThat(error.codes()).containsExactly(ErrorCode.CONFIGURATION_PROBLEM);
    assertThat(error.description()).contains("values.mtu: the minimum is 576").doesNotContain("77");
    assertThat(conflist(seed)).contains("\"mtu\":9000");
  }

  private static String conflist(TestSeed seed) {
    return inShoot(seed, "ConfigMap").field(String.class, "data", "network.conflist").orElseThrow();
  }

  private static AnyObject inShoot(TestSeed seed, String kind) {
    return seed.resourceManager().objectsInShoot().stream()
        .filter(object -> object.getKind().equals(kind))
        .findFirst()
        .orElseThrow();
  }
}

package dev.trowel.examples.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.json.Json;
import dev.trowel.examples.local.DirectoryCloud.Machine;
import dev.trowel.kinds.Worker;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WebhookCall;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code --whole-shoots} adds. The demo's test takes it through a shoot's life. */
class WholeShootTest {
  @TempDir Path directory;

  @Test
  void withoutTheFlagNoFurtherCrdIsNeeded() {
    assertThat(kinds(false)).contains("Infrastructure").doesNotContain("Worker", "ControlPlane");
    assertThat(kinds(true)).contains("Infrastructure", "Worker", "ControlPlane");
  }

  @Test
  void theWebhookAddsTheSidecarAndTheFlag() {
    assertThat(mutated("machine-controller-manager"))
        .extracting(Container::getImage)
        .containsExactly("gardener", "driver:1");
    assertThat(Json.text(mutated("kube-controller-manager")))
        .contains("--configure-cloud-routes=false");
  }

  @Test
  void aMachineNeedsASubnetAndANameThatStaysInItsDirectory() throws IOException {
    DirectoryCloud cloud = new DirectoryCloud(directory);
    cloud.openAccount("tenant", "token", 1);
    MachineDriver driver = new MachineDriver(cloud, "tenant", "token");
    JsonNode machineClass =
        Json.object().set("providerSpec", Json.tree(new Machine("net-1", "a", "small", "os.img")));
    assertThatThrownBy(() -> driver.create("shoot", "m", machineClass))
        .hasMessageStartingWith("NoSuchSubnet");

    cloud.signIn("tenant", "token").putSubnet("net-1", "a", "10.0.0.0/19");
    assertThatThrownBy(() -> driver.create("shoot", "../m", machineClass))
        .hasMessageStartingWith("InvalidName");
    driver.create("shoot", "m", machineClass);
    assertThat(directory.resolve("tenant.machines/shoot/m.machine")).content().contains("os.img");

    driver.delete("shoot", "m");
    assertThat(directory.resolve("tenant.machines/shoot")).isEmptyDirectory();
  }

  @Test
  @WithSeed
  void aPoolInAZoneWithoutASubnetIsRefused(TestSeed seed) {
    seed.machineManager();
    seed.start(LocalProvider.workers());

    Worker worker =
        seed.create(
            Worker.class,
            """
            type: local
            infrastructureProviderStatus: {network: net-1, subnets: {a: 10.0.0.0/19}}
            pools: [{name: main, machineType: small, machineImage: {name: os, version: "1"},
              minimum: 2, maximum: 2, maxSurge: 2, maxUnavailable: 0, zones: [a, b]}]
            """);

    assertThat(seed.awaitError(worker).description())
        .contains("spec.pools[main].zones", "\"b\"", "no subnet");
    assertThat(seed.awaitError(worker).codes()).containsExactly(ErrorCode.CONFIGURATION_PROBLEM);
    assertThat(seed.machineManager().deployments()).isEmpty();
  }

  private List<String> kinds(boolean wholeShoots) {
    return LocalProvider.controllers(new DirectoryCloud(directory), wholeShoots).stream()
        .flatMap(controller -> controller.kinds().stream())
        .map(Class::getSimpleName)
        .toList();
  }

  private static List<Container> mutated(String name) {
    return WebhookCall.to(LocalProvider.webhook("driver:1"))
        .create(
            """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: %1$s, namespace: shoot--test--web}
            spec: {template: {spec: {containers: [{name: %1$s, image: gardener, command: [%1$s]}]}}}
            """
                .formatted(name))
        .object(Deployment.class)
        .getSpec()
        .getTemplate()
        .getSpec()
        .getContainers();
  }
}

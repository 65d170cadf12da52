package dev.trowel.examples.dns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.controller.Controllers;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.OperationType;
import dev.trowel.healthcheck.Health;
import dev.trowel.healthcheck.HealthCheckController;
import dev.trowel.kinds.BackupBucket;
import dev.trowel.kinds.BackupEntry;
import dev.trowel.kinds.DNSRecord;
import dev.trowel.kinds.DNSRecordController;
import dev.trowel.kinds.Extension;
import dev.trowel.kinds.Network;
import dev.trowel.kinds.NetworkController;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A garden's runtime cluster has four of the extension kinds, and no Clusters. */
@Tag("slow")
class RuntimeClusterTest {
  @Test
  void aRecordOfTheClassGardenIsServedAndChecked(@TempDir Path directory) throws IOException {
    assumeTrue(
        "true".equals(System.getenv("CI"))
            || (Knot.PROGRAM.isPresent() && LocalApiServer.whyUnavailable().isEmpty()),
        "knotd or the API server is not installed");
    try (Knot knot = new Knot(directory);
        LocalApiServer server = LocalApiServer.start()) {
      KubernetesClient client = server.client();
      Gardenlet operator = Gardenlet.forShoot(client, "garden");
      Stream.of(DNSRecord.class, Extension.class, BackupBucket.class, BackupEntry.class)
          .forEach(operator::install);
      operator.setCredentials(knot.credentials());
      client
          .namespaces()
          .withName(operator.namespace())
          .edit(
              namespace ->
                  namespace
                      .edit()
                      .editMetadata()
                      .removeFromLabels("gardener.cloud/role")
                      .endMetadata()
                      .build());
      var clusters =
          client
              .apiextensions()
              .v1()
              .customResourceDefinitions()
              .withName("clusters.extensions.gardener.cloud");
      clusters.withTimeout(30, TimeUnit.SECONDS).delete();

      try (RunningControllers running =
          Controllers.start(
              client,
              DNSRecordController.builder("rfc2136", new DnsActuator())
                  .extensionClasses(ExtensionClass.GARDEN)
                  .build(),
              NetworkController.builder("rfc2136", new Unused())
                  .extensionClasses(ExtensionClass.GARDEN)
                  .build(),
              HealthCheckController.builder(DNSRecord.class, "rfc2136")
                  .extensionClasses(ExtensionClass.GARDEN)
                  .check("Resolves", (record, surroundings) -> Health.healthy())
                  .build())) {
        DNSRecord record =
            operator.create(
                DNSRecord.class,
                "{type: rfc2136, class: garden, name: api.example.test, recordType: A, values:"
                    + " [192.0.2.1]}");

        operator.awaitSucceeded(record, OperationType.CREATE);
        operator.await(
            record,
            "get checked",
            now ->
                now.conditions().stream()
                    .anyMatch(condition -> condition.type().equals("Resolves")));
        assertThat(knot.query("api.example.test", "A")).containsExactly("120 192.0.2.1");
        await().until(running::isReady);
      }
    }
  }

  /** Stands for a provider's controllers whose kinds do not exist here. */
  private static final class Unused implements Actuator<Network> {
    @Override
    public void reconcile(Network network, Context context) {}

    @Override
    public void delete(Network network, Context context) {}
  }
}

package dev.trowel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.infrastructure.Infrastructure;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Version;
import java.io.IOException;
import java.net.SocketException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OwnerCheckTest extends Stage {
  private static final String DOMAIN = "owner.shoot.example.com";

  @Group(ExtensionResource.GROUP)
  @Version(ExtensionResource.VERSION)
  @Kind("DNSRecord")
  abstract static class OwnerRecord implements HasMetadata, Namespaced {}

  private LoopbackDns dns;

  @BeforeEach
  void nameThisSeedAsTheOwner() throws SocketException {
    dns = new LoopbackDns();
    dns.set(DOMAIN, "seed-1");
    seed.install(OwnerRecord.class);
    ObjectNode record = Json.object();
    record.putObject("metadata").put("name", seed.shootName() + "-owner");
    record.set(
        "spec",
        Json.tree(
            Map.of(
                "type",
                "dns",
                "recordType",
                "TXT",
                "name",
                DOMAIN,
                "values",
                List.of("seed-1"),
                "secretRef",
                Map.of("name", "dns"))));
    ApiClient.of(seed.client())
        .create(ResourceKind.untyped(OwnerRecord.class), seed.namespace(), record);
  }

  @AfterEach
  void stopDns() {
    seed.stop();
    dns.close();
  }

  @Override
  ExtensionControllerBuilder<Infrastructure> builder() {
    return super.builder().ownerCheck(dns.resolver(), Duration.ofMillis(100));
  }

  @Test
  void aNewOwnerCancelsTheActuatorBlocksReconcileAndDeleteAndLetsMigrateThrough() {
    start();
    Infrastructure infrastructure = created();
    on("reconcile", (resource, context) -> new CountDownLatch(1).await());
    seed.requestOperation(infrastructure, "reconcile");
    await().until(() -> calls.size() == 2);

    dns.set(DOMAIN, "seed-2");
    assertThat(seed.awaitError(infrastructure).description())
        .isEqualTo(
            "Error reconciling infrastructure: this seed is not the owner of shoot garden-test/"
                + seed.shootName());
    List<String> untilCancelled = requests();

    seed.requestOperation(infrastructure, "reconcile");
    settle();
    seed.delete(infrastructure);
    settle();
    assertThat(requests()).isEqualTo(untilCancelled);
    assertThat(calls).containsExactly("reconcile", "reconcile");

    seed.requestOperation(infrastructure, "migrate");
    seed.awaitGone(infrastructure);
    assertThat(calls).containsExactly("reconcile", "reconcile", "migrate");
  }

  @Test
  void aRequestIsServedOnceThisSeedIsTheOwner() {
    dns.set(DOMAIN, "seed-2");
    start();
    Infrastructure infrastructure = create();
    settle();
    assertThat(requests()).isEmpty();

    dns.set(DOMAIN, "seed-1");

    seed.awaitSucceeded(infrastructure, OperationType.CREATE);
    assertThat(seed.requests())
        .as("owner records come from the cache")
        .noneMatch(request -> request.path().endsWith("-owner"));
  }

  @Test
  void theCheckCanBeSwitchedOff() {
    dns.set(DOMAIN, "seed-2");
    seed.start(builder().withoutOwnerCheck().build());

    created();

    assertThat(seed.requests()).noneMatch(request -> request.toString().contains("dnsrecords"));
  }

  @Test
  void theResolverJoinsTheStringsOfARecordAndFailsForAnUnknownName() throws IOException {
    dns.set(DOMAIN, "seed ", "\\\"one\\\"", "-x");

    assertThat(dns.resolver().lookUp(DOMAIN + ".")).containsExactly("seed \"one\"-x");
    assertThatThrownBy(() -> dns.resolver().lookUp("unknown.example.com"))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("not found");
  }
}

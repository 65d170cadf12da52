package dev.trowel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.LastError;
import dev.trowel.core.model.NetworkRanges;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.model.Shoot.NamedResource;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.ApiRequest;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContextTest extends Stage {
  @Group("acme.example.com")
  @Version("v1")
  record Network(String id, Map<String, String> subnets) {}

  record Settings(String cidr) {}

  @Test
  void theActuatorSeesItsInputsAndItsResultsRideInTheFinalPatch() {
    seed.setCredentials(Map.of("key", "secret-key\n"));
    List<Object> seen = new CopyOnWriteArrayList<>();
    NetworkRanges ranges =
        new NetworkRanges(List.of("10.0.0.0/16"), List.of("100.96.0.0/11"), List.of());
    on(
        "reconcile",
        (infrastructure, context) -> {
          seen.addAll(
              List.of(
                  context.providerConfig(Settings.class).cidr(),
                  context.secret().text("key"),
                  infrastructure.spec().region(),
                  infrastructure.spec().secretRef().name(),
                  infrastructure.spec().sshPublicKeyText().orElseThrow(),
                  context.cluster().shoot().orElseThrow().workers().get(0).zones()));
          context.setProviderStatus(new Network("n1", Map.of()));
          context.set(Infrastructure.NODES_CIDR, "10.0.0.0/16");
          context.set(Infrastructure.EGRESS_CIDRS, List.of("192.0.2.1/32"));
          context.set(Infrastructure.NETWORKING, ranges);
        });
    start();

    Infrastructure done =
        seed.awaitSucceeded(
            seed.create(
                Infrastructure.class,
                "{type: acme, region: north, sshPublicKey: c3NoLXJzYQ==, providerConfig: {cidr:"
                    + " c}}"),
            OperationType.CREATE);

    assertThat(seen)
        .containsExactly(
            "c", "secret-key", "north", "cloudprovider", "ssh-rsa", List.of("zone-a", "zone-b"));
    assertThat(done.status())
        .isEqualTo(new Infrastructure.Status("10.0.0.0/16", List.of("192.0.2.1/32"), ranges));
    assertThat(done.providerStatus(Network.class)).contains(new Network("n1", Map.of()));
    assertThat(done.field(String.class, "status", "providerStatus", "apiVersion"))
        .contains("acme.example.com/v1");
    assertThat(requests()).hasSize(3);
    assertThat(seed.requests())
        .filteredOn(request -> request.path().contains("/secrets"))
        .extracting(ApiRequest::path)
        .containsExactly("/api/v1/namespaces/" + seed.namespace() + "/secrets/cloudprovider");
  }

  @Test
  void stateAndResultsReplaceTheOldOnesAndOutliveAFailure() {
    on("reconcile", (infrastructure, context) -> report(context, Map.of("a", "1", "b", "2")));
    start();
    Infrastructure infrastructure = reconciled(created());
    assertThat(requests()).as("an unchanged state is not sent").containsOnlyOnce("state");
    on(
        "reconcile",
        (resource, context) -> {
          report(context, Map.of("b", "3"));
          throw ExtensionException.requeueAfter(NEVER);
        });

    seed.requestOperation(infrastructure, "reconcile");

    seed.awaitError(infrastructure);
    assertThat(seed.get(infrastructure).state(Network.class))
        .contains(new Network("n", Map.of("b", "3")));
    assertThat(seed.get(infrastructure).providerStatus(Network.class))
        .contains(new Network("n", Map.of("b", "3")));
  }

  @Test
  void parallelStepsCanSaveStateAndNoneCanAfterTheCall() {
    AtomicReference<Context> leaked = new AtomicReference<>();
    on(
        "reconcile",
        (infrastructure, context) -> {
          leaked.set(context);
          CompletableFuture.allOf(
                  IntStream.range(0, 8)
                      .mapToObj(
                          i ->
                              CompletableFuture.runAsync(
                                  () -> context.saveState(Map.of("step" + i, i)),
                                  task -> new Thread(task).start()))
                      .toArray(CompletableFuture<?>[]::new))
              .join();
        });
    start();

    Infrastructure done = created();
    settle();

    assertThat(done.state(JsonNode.class).orElseThrow()).hasSize(1);
    assertThat(requests()).doesNotContain("GET");
    assertThatThrownBy(() -> leaked.get().saveState(Map.of()))
        .hasMessageContaining("a call that has ended");
  }

  @Test
  void stateAndItsResourcesMoveToTheNextSeed() {
    NamedResource backup =
        new NamedResource("backup", new NamedResource.Reference("v1", "Secret", "backup"));
    on(
        "reconcile",
        (infrastructure, context) -> {
          context
              .seedClient()
              .resource(
                  new SecretBuilder()
                      .withNewMetadata()
                      .withName("backup")
                      .withNamespace(infrastructure.namespace())
                      .endMetadata()
                      .addToStringData("k", "v")
                      .build())
              .create();
          context.set(ExtensionResource.RESOURCES, List.of(backup));
          report(context, Map.of());
        });
    List<Object> seen = new CopyOnWriteArrayList<>();
    on(
        "restore",
        (infrastructure, context) ->
            seen.addAll(
                List.of(
                    context.state(Network.class),
                    infrastructure.providerStatus(Network.class),
                    infrastructure.resources(),
                    context.secret("backup").text("k"))));
    start();

    seed.awaitSucceeded(seed.restore(seed.migrate(created())), OperationType.RESTORE);

    assertThat(seen)
        .containsExactly(
            Optional.of(new Network("n", Map.of())), Optional.empty(), List.of(backup), "v");
  }

  @Test
  void aConfigThatDoesNotFitNamesTheObjectAndTheField() {
    on("reconcile", (infrastructure, context) -> context.providerConfig(Settings.class));
    start();
    Infrastructure infrastructure =
        seed.create(Infrastructure.class, "{type: acme, providerConfig: {cidr: [a]}}");

    LastError error = seed.awaitError(infrastructure);

    assertThat(error.description())
        .isEqualTo(
            "Error reconciling infrastructure: Infrastructure "
                + infrastructure.key()
                + ": spec.providerConfig.cidr: must be a string");
    assertThat(error.codes()).containsExactly(ErrorCode.CONFIGURATION_PROBLEM);
  }

  @Test
  void aSecretThatAnErrorQuotesIsBlottedOut() {
    seed.setCredentials(Map.of("key", "hunter22"));
    on(
        "reconcile",
        (infrastructure, context) -> {
          throw new IOException("the key " + context.secret().text("key") + " is unknown");
        });
    start();

    assertThat(seed.awaitError(create()).description()).endsWith("the key [redacted] is unknown");
  }

  @ParameterizedTest
  @CsvSource({
    "cloudprovider,/cloudprovider: data.key: Required value",
    "absent,/absent does not exist",
    "../other,is not a valid name"
  })
  void aSecretThatCannotBeUsedIsNamed(String name, String message) {
    on("reconcile", (infrastructure, context) -> context.secret().text("key"));
    start();

    assertThat(
            seed.awaitError(
                    seed.create(
                        Infrastructure.class,
                        "{type: acme, secretRef: {name: %s}}".formatted(name)))
                .description())
        .endsWith(message);
  }

  private static void report(Context context, Map<String, String> subnets) {
    context.saveState(new Network("n", subnets));
    context.setProviderStatus(new Network("n", subnets));
  }
}

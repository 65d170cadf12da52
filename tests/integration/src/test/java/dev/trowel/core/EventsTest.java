package dev.trowel.core;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.infrastructure.Infrastructure;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventsTest extends Stage {
  private static final String FAILED = "status: {lastOperation: {state: Failed}}";
  private static final String RETRIED = "status: {lastOperation: {state: Processing}}";

  @Test
  void neitherASpecChangeNorARestartWakesASucceededObject() {
    start();
    Infrastructure infrastructure =
        seed.awaitSucceeded(seed.create(Infrastructure.class, SPEC, null), OperationType.CREATE);

    seed.updateSpec(infrastructure, "providerConfig: {a: b}");
    settle();
    restart();
    settle();

    assertThat(calls).containsExactly("reconcile");
  }

  @ParameterizedTest
  @ValueSource(strings = {"type: other", "{type: acme, class: seed}"})
  void anotherTypeOrClassIsNeverTouched(String spec) {
    start();

    seed.create(Infrastructure.class, spec);
    settle();

    assertThat(requests()).isEmpty();
  }

  @Test
  void aConfiguredClassIsServed() {
    seed.start(builder().extensionClasses(ExtensionClass.GARDEN).build());

    assertThat(
            seed.awaitSucceeded(
                    seed.create(Infrastructure.class, "{type: acme, class: garden}"),
                    OperationType.CREATE)
                .finalizers())
        .containsExactly(FINALIZER);
  }

  @Test
  void aNewTimestampAloneServesARequestWhoseEventWasWithheld() {
    AtomicBoolean withhold = new AtomicBoolean();
    seed.start(
        builder()
            .eventFilter((before, after, byDefault) -> byDefault && !withhold.getAndSet(false))
            .build());
    Infrastructure infrastructure = created();
    withhold.set(true);
    seed.requestOperation(infrastructure, "reconcile");
    settle();
    assertThat(calls).hasSize(1);

    seed.patch(
        infrastructure,
        "metadata: {annotations: {gardener.cloud/timestamp: '%s'}}".formatted(Instant.now()));

    seed.awaitSucceeded(infrastructure, OperationType.RECONCILE);
  }

  @Test
  void aFailedShootKeepsItsRequestUntilItIsRetried() {
    seed.updateShoot(FAILED);
    start();
    Infrastructure infrastructure = create();
    settle();
    assertThat(requests()).isEmpty();

    seed.updateShoot(RETRIED);

    seed.awaitSucceeded(infrastructure, OperationType.CREATE);
    settle();
    assertThat(calls).containsExactly("reconcile");
  }

  @Test
  void aRequestThatAFailedShootUsedUpIsServedWhenTheShootIsRetried() {
    unlabelNamespace();
    start();
    Infrastructure infrastructure = created();
    seed.patchStatus(infrastructure, "lastOperation: {lastUpdateTime: '2025-01-01T00:00:00Z'}");
    seed.stop();
    seed.updateShoot(FAILED);
    seed.requestOperation(infrastructure, "reconcile");
    start();
    seed.await(infrastructure, "lose its annotation", now -> Annotations.operation(now).isEmpty());
    assertThat(calls).hasSize(1);

    seed.updateShoot(RETRIED);

    seed.awaitSucceeded(infrastructure, OperationType.RECONCILE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRequestWaitsForAMissingCluster(boolean inShootNamespace) {
    if (!inShootNamespace) {
      unlabelNamespace();
    }
    seed.deleteCluster();
    start();
    Infrastructure infrastructure = create();
    settle();
    assertThat(requests()).isEmpty();

    seed.updateCluster("{}");

    seed.awaitSucceeded(infrastructure, OperationType.CREATE);
    settle();
    assertThat(calls).containsExactly("reconcile");
  }

  @Test
  void aMalformedShootHoldsUpOnlyItsOwnObjectUntilItIsMended() {
    seed.updateShoot("spec: {hibernation: {enabled: maybe}}");
    Infrastructure infrastructure = create();
    start();
    settle();
    assertThat(requests()).isEmpty();

    seed.updateShoot("spec: {hibernation: {enabled: true}}");

    seed.awaitSucceeded(infrastructure, OperationType.CREATE);
  }

  @Test
  @Tag("slow")
  void anObjectThatIsNestedAbsurdlyDeepFailsAloneAndStopsNoList() {
    Infrastructure infrastructure = create();
    ApiClient api = ApiClient.of(seed.client());
    String deep = "{\"a\":".repeat(1500) + "1" + "}".repeat(1500);
    api.send(
        "PATCH",
        ResourceKind.of(Infrastructure.class).path(infrastructure.key()),
        "application/merge-patch+json",
        "{\"spec\":{\"providerConfig\":" + deep + "}}");
    on("reconcile", (resource, context) -> context.providerConfig(JsonNode.class));

    start();
    settle();

    assertThat(seed.awaitError(infrastructure).description())
        .contains("spec.providerConfig: exceeds the limit of 200 levels");
  }

  @Test
  void ignoringTheAnnotationServesRestartsSpecChangesAndStillTheAnnotation() {
    Controller controller = builder().ignoreOperationAnnotation(true).build();
    seed.start(controller);
    Infrastructure infrastructure = created();
    seed.updateShoot("spec: {purpose: testing}");

    seed.updateSpec(infrastructure, "providerConfig: {a: b}");
    seed.awaitSucceeded(infrastructure, OperationType.RECONCILE);
    seed.stop();
    seed.start(controller);
    settle();
    seed.requestOperation(infrastructure, "migrate");
    seed.awaitReleased(infrastructure);

    assertThat(calls).containsExactly("reconcile", "reconcile", "reconcile", "migrate");
  }

  @Test
  void aClusterChangeReconcilesIfTheProviderAsksForThat() {
    seed.start(builder().reconcileOnClusterChange(true).build());
    Infrastructure infrastructure = created();

    seed.updateShoot("spec: {purpose: testing}");

    seed.awaitSucceeded(infrastructure, OperationType.RECONCILE);
  }

  @Test
  void aProvidersFilterCanAdmitMore() {
    seed.start(
        builder()
            .eventFilter(
                (before, after, byDefault) ->
                    byDefault || (before != null && !before.labels().equals(after.labels())))
            .build());
    Infrastructure infrastructure = created();

    seed.patch(infrastructure, "metadata: {labels: {a: b}}");

    seed.awaitSucceeded(infrastructure, OperationType.RECONCILE);
  }

  @Test
  void aProvidersWatchStartsAPass() {
    seed.start(
        builder()
            .watch(
                ConfigMap.class,
                "acme=settings",
                map ->
                    List.of(
                        new ObjectKey(map.getMetadata().getNamespace(), map.getData().get("for"))))
            .build());
    Infrastructure infrastructure = created();

    seed.client()
        .resource(
            new ConfigMapBuilder()
                .withNewMetadata()
                .withName("settings")
                .withNamespace(seed.namespace())
                .addToLabels("acme", "settings")
                .endMetadata()
                .addToData("for", infrastructure.name())
                .build())
        .create();

    seed.awaitSucceeded(infrastructure, OperationType.RECONCILE);
  }

  private void unlabelNamespace() {
    seed.client()
        .namespaces()
        .withName(seed.namespace())
        .edit(
            namespace ->
                namespace
                    .edit()
                    .editMetadata()
                    .removeFromLabels("gardener.cloud/role")
                    .endMetadata()
                    .build());
  }
}

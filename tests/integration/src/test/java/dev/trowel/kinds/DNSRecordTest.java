package dev.trowel.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@WithSeed
class DNSRecordTest {
  @Test
  void createdTurnsTrueForGoodAndKeepsOtherConditions(TestSeed seed) {
    Recorder<DNSRecord> actuator = Sample.RECORD.start(seed);
    actuator.fail("reconcile", new IOException("no"));
    DNSRecord record = Sample.RECORD.create(seed);
    seed.awaitError(record);
    assertThat(conditions(seed.get(record)))
        .containsExactly("Created False Error: Error on initial record creation in infrastructure");

    actuator.succeed("reconcile");
    seed.faults()
        .beforeNext(
            request -> request.body().contains("Succeeded"), () -> addForeign(seed, record));
    seed.requestOperation(record, "reconcile");
    List<String> expected =
        List.of(
            "Created True Success: Record was created successfully in infrastructure at least once",
            "Foreign True r: m");
    assertThat(conditions(seed.awaitSucceeded(record, OperationType.CREATE))).isEqualTo(expected);

    actuator.fail("reconcile", new IOException("no"));
    seed.requestOperation(record, "reconcile");
    seed.awaitError(record);
    assertThat(conditions(seed.get(record))).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRecordThatWasNeverCreatedGoesWithoutACallUnlessACrashLeavesThatInDoubt(
      boolean crashed, TestSeed seed) {
    Recorder<DNSRecord> actuator = Sample.RECORD.start(seed);
    actuator.fail("reconcile", new IOException("no"));
    DNSRecord record = Sample.RECORD.create(seed);
    seed.awaitError(record);
    if (crashed) {
      seed.patchStatus(record, "lastOperation: {state: Processing}");
    }
    int before = seed.requests().size();

    seed.deleteAndAwaitGone(record);

    assertThat(actuator.calls.contains("delete")).isEqualTo(crashed);
    assertThat(
            seed.requests().stream()
                .skip(before)
                .anyMatch(request -> request.path().endsWith("/status")))
        .isEqualTo(crashed);
  }

  @Test
  void aRecordWhoseCreationGotNoAnswerIsDeletedEvenAfterOtherErrors(TestSeed seed) {
    Recorder<DNSRecord> actuator = Sample.RECORD.start(seed);
    actuator.fail("reconcile", new IOException("no"));
    DNSRecord record = Sample.RECORD.create(seed);
    seed.awaitError(record);
    for (IOException failure :
        List.of(new IOException("lost", new SocketTimeoutException()), new IOException("again"))) {
      actuator.fail("reconcile", failure);
      seed.requestOperation(record, "reconcile");
      seed.await(
          record,
          "report the failure",
          now ->
              now.lastError()
                  .filter(error -> error.description().contains(failure.getMessage()))
                  .isPresent());
    }
    assertThat(conditions(seed.get(record)))
        .singleElement()
        .asString()
        .startsWith("Created Unknown");

    seed.deleteAndAwaitGone(record);

    assertThat(actuator.calls).contains("delete");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aForcedDeletionTriesToDeleteAndGoesOnIfThatFails(boolean fails, TestSeed seed) {
    List<String> deleted = new CopyOnWriteArrayList<>();
    Actuator<DNSRecord> actuator =
        new Actuator<>() {
          @Override
          public void reconcile(DNSRecord record, Context context) {}

          @Override
          public void delete(DNSRecord record, Context context) throws IOException {
            deleted.add(record.spec().name());
            if (fails) {
              throw new IOException("the key has expired");
            }
          }
        };
    seed.start(Sample.RECORD.with(actuator).build());
    DNSRecord record = Sample.RECORD.created(seed);
    seed.updateShoot(
        "metadata: {annotations: {%s: 'true'}}".formatted(Annotations.CONFIRM_FORCE_DELETION));

    seed.deleteAndAwaitGone(record);

    assertThat(deleted).containsExactly("api.example.com");
    assertThat(seed.requests())
        .filteredOn(request -> request.body().contains("the key has expired"))
        .map(request -> request.path().replaceFirst(".*/", ""))
        .isEqualTo(fails ? List.of("events") : List.of());
  }

  @Test
  void outsideAShootsNamespaceItNeedsNoCluster(TestSeed seed) {
    seed.deleteCluster();
    seed.client()
        .namespaces()
        .withName(seed.namespace())
        .edit(
            namespace ->
                namespace
                    .edit()
                    .editMetadata()
                    .withLabels(Map.<String, String>of())
                    .endMetadata()
                    .build());
    Sample.RECORD
        .start(seed)
        .on(
            "reconcile",
            (record, context) ->
                context.set(DNSRecord.ZONE, "cluster: " + context.findCluster().isPresent()));

    assertThat(Sample.RECORD.created(seed).status().zone()).isEqualTo("cluster: false");
  }

  @Test
  @Tag("slow")
  void inTheGardenNamespaceAFailedShootHoldsNoEventBack(TestSeed seed) {
    Sample.RECORD.start(seed);
    ApiClient api = ApiClient.of(seed.client());
    api.send(
        "POST",
        "/api/v1/namespaces",
        "application/yaml",
        "{metadata: {name: garden, labels: {gardener.cloud/role: shoot}}}");
    ObjectNode cluster =
        api.get(Cluster.ALL.kind(), ObjectKey.clusterScoped(seed.namespace())).orElseThrow().json();
    cluster.putObject("metadata").put("name", "garden");
    cluster.withObject("/spec/shoot/status/lastOperation").put("state", "Failed");
    api.create(Cluster.ALL.kind(), "", cluster);
    ObjectNode json = seed.create(DNSRecord.class, Sample.RECORD.spec(), "wait-for-state").json();
    json.putObject("metadata")
        .put("name", "a")
        .putObject("annotations")
        .put(Annotations.OPERATION, "reconcile");
    seed.stop();
    DNSRecord record = api.create(ResourceKind.of(DNSRecord.class), "garden", json);

    Recorder<DNSRecord> actuator = Sample.RECORD.start(seed);

    seed.deleteAndAwaitGone(seed.awaitReleased(record));
    assertThat(actuator.calls).isEmpty();
  }

  @Test
  void theOwnerRecordIsNotHeldUpByTheCheckThatItFeeds(TestSeed seed) {
    seed.start(Sample.RECORD.with(new Recorder<>()).ownerCheck(domain -> List.of()).build());
    ObjectNode json = seed.create(DNSRecord.class, Sample.RECORD.spec(), "wait-for-state").json();
    json.putObject("metadata").put("name", seed.shootName() + "-owner");

    DNSRecord owner =
        ApiClient.of(seed.client())
            .create(ResourceKind.of(DNSRecord.class), seed.namespace(), json);

    seed.deleteAndAwaitGone(seed.awaitSucceeded(owner, OperationType.CREATE));
  }

  private static void addForeign(TestSeed seed, DNSRecord record) {
    ObjectNode status = seed.get(record).json().withObjectProperty("status").retain("conditions");
    Condition.of("Foreign", ConditionStatus.TRUE, "r", "m").storeIn(status, Instant.now());
    seed.patchStatus(record, status.toString());
  }

  private static List<String> conditions(DNSRecord record) {
    return record.conditions().stream()
        .map(it -> it.type() + " " + it.status() + " " + it.reason() + ": " + it.message())
        .toList();
  }
}

package dev.trowel.core;

import static dev.trowel.core.error.ErrorCode.CONFIGURATION_PROBLEM;
import static dev.trowel.core.error.ErrorCode.INFRA_QUOTA_EXCEEDED;
import static dev.trowel.core.error.ErrorCode.INFRA_UNAUTHORIZED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.core.model.LastError;
import dev.trowel.core.model.OperationType;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.infrastructure.InfrastructureController;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.Gardenlet;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErrorsTest extends Stage {
  private static final KnownCodes TABLE =
      KnownCodes.none().with(INFRA_UNAUTHORIZED, "unauthorized");

  @Test
  void aCodeIsFoundUnderWrappersAndGoesWhenTheNextErrorHasNone() {
    on(
        "reconcile",
        throwing(
            new IllegalStateException(
                "step 2",
                new CompletionException(new ExtensionException("no room", INFRA_QUOTA_EXCEEDED)))));
    start();
    Infrastructure infrastructure = create();
    assertThat(seed.awaitError(infrastructure))
        .extracting(LastError::description, LastError::codes)
        .containsExactly(
            "Error reconciling infrastructure: step 2: no room", List.of(INFRA_QUOTA_EXCEEDED));

    on("reconcile", throwing(new IOException("other")));

    seed.await(
        infrastructure, "drop the code", now -> now.lastError().orElseThrow().codes().isEmpty());
  }

  @Test
  void aDelayAndTheCodeInsideItAreFoundUnderAWrapper() {
    on(
        "reconcile",
        throwing(
            new IOException(
                "waiting",
                new ExtensionException(new ExtensionException("no room", INFRA_QUOTA_EXCEEDED))
                    .retryAfter(NEVER))));
    seed.start(builder().backoff(Duration.ofNanos(1), Duration.ofNanos(1)).build());

    LastError error = seed.awaitError(create());
    settle();

    assertThat(error.codes()).containsExactly(INFRA_QUOTA_EXCEEDED);
    assertThat(calls).hasSize(1);
  }

  @Test
  void theNextPassComesAfterTheDelay() {
    once("reconcile", throwing(ExtensionException.requeueAfter(Duration.ofMillis(50))));
    seed.start(builder().backoff(NEVER, NEVER).build());

    assertThat(created().lastError()).isEmpty();
    assertThat(calls).hasSize(2);
  }

  @Test
  void withoutATableNoWordGivesACode() {
    on("reconcile", throwing(new IOException("Unauthorized, Conflict, invalid character")));
    start();

    assertThat(seed.awaitError(create()).codes()).isEmpty();
    await().until(() -> calls.size() > 2);
  }

  @Test
  void theProvidersTableCodesActuatorErrors() {
    on("reconcile", throwing(new IOException("Unauthorized")));
    seed.start(builder().knownCodes(TABLE).build());

    assertThat(seed.awaitError(create()).codes()).containsExactly(INFRA_UNAUTHORIZED);
  }

  @ParameterizedTest
  @CsvSource({"delete,deleting", "migrate,migrating", "restore,restoring"})
  @Tag("slow")
  void aFailingOperationKeepsToTheConfiguredBackOffUntilANewTimestamp(
      String method, String gerund) {
    on(method, throwing(new IOException("in use")));
    seed.start(builder().backoff(NEVER, NEVER).build());
    Infrastructure infrastructure = created();
    if (method.equals("delete")) {
      seed.delete(infrastructure);
    } else {
      seed.requestOperation(infrastructure, method);
    }
    assertThat(seed.awaitError(infrastructure).description())
        .isEqualTo("Error " + gerund + " Infrastructure: in use");
    settle();
    assertThat(calls).containsExactly("reconcile", method);

    seed.patch(
        infrastructure,
        "metadata: {annotations: {gardener.cloud/timestamp: '%s'}}".formatted(Instant.now()));
    settle();

    assertThat(calls).containsExactly("reconcile", method, method);
    assertThat(seed.get(infrastructure).finalizers()).containsExactly(FINALIZER);
  }

  @Test
  void aFailingDeleteWaitsLongerEachTime() {
    List<Long> times = new CopyOnWriteArrayList<>();
    on(
        "delete",
        (infrastructure, context) -> {
          times.add(System.nanoTime());
          throw new IOException("in use");
        });
    start();

    seed.delete(created());

    await().until(() -> times.size() >= 9);
    IntStream.range(0, 8)
        .forEach(
            i ->
                assertThat(Duration.ofNanos(times.get(i + 1) - times.get(i)))
                    .isGreaterThanOrEqualTo(Duration.ofMillis(5L << i)));
  }

  @Test
  @Tag("slow")
  void oneCallThatCrashesAndOneThatBlocksHoldUpNoOther() {
    Map<String, Integer> attempts = new ConcurrentHashMap<>();
    seed.start(
        InfrastructureController.builder(
                "acme",
                new Actuator<>() {
                  @Override
                  public void reconcile(Infrastructure infrastructure, Context context)
                      throws InterruptedException {
                    attempts.merge(infrastructure.spec().region(), 1, Integer::sum);
                    switch (infrastructure.spec().region()) {
                      case "r0" -> throw new NoClassDefFoundError("com/acme/Sdk");
                      case "r1" -> new CountDownLatch(1).await();
                      default -> {}
                    }
                  }

                  @Override
                  public void delete(Infrastructure infrastructure, Context context) {}
                })
            .workers(5)
            .timeLimit(Duration.ofSeconds(2))
            .build());
    List<Gardenlet> shoots = Stream.generate(seed::anotherShoot).limit(20).toList();

    List<Infrastructure> all =
        IntStream.range(0, 20)
            .mapToObj(
                i ->
                    shoots
                        .get(i)
                        .create(Infrastructure.class, "{type: acme, region: r%d}".formatted(i)))
            .toList();

    IntStream.range(2, 20)
        .forEach(i -> shoots.get(i).awaitSucceeded(all.get(i), OperationType.CREATE));
    assertThat(shoots.get(0).awaitError(all.get(0)).description())
        .isEqualTo("Error reconciling infrastructure: NoClassDefFoundError: com/acme/Sdk");
    assertThat(shoots.get(1).awaitError(all.get(1)).description())
        .isEqualTo("Error reconciling infrastructure: cancelled at the time limit of 2s");
    await().until(() -> attempts.get("r0") > 1 && attempts.get("r1") > 1);
  }

  @Test
  void aCancelledCallCanSaveItsStateAndIsNoSuccessEvenIfItReturns() {
    on(
        "reconcile",
        (infrastructure, context) -> {
          CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
          context.onCancel(() -> cancelled.complete(context.isCancelled()));
          context.saveState(Map.of("cancelled", cancelled.join()));
        });
    seed.start(builder().timeLimit(Duration.ofSeconds(1)).build());
    Infrastructure infrastructure = create();

    assertThat(seed.awaitError(infrastructure).description())
        .endsWith("cancelled at the time limit of 1s");
    assertThat(seed.get(infrastructure).field(Boolean.class, "status", "state", "cancelled"))
        .contains(true);
  }

  @Test
  void aShutdownWritesNoErrorAndTheNextStartResumes() {
    once("reconcile", (infrastructure, context) -> new CountDownLatch(1).await());
    start();
    Infrastructure infrastructure = create();
    await().until(() -> calls.size() == 1);

    seed.stop();
    assertThat(outcome(seed.get(infrastructure))).isEqualTo("Create/Processing");
    start();

    seed.awaitSucceeded(infrastructure, OperationType.CREATE);
  }

  @Test
  void anErrorThatCannotBeWrittenStillDecidesTheRetry() {
    on("reconcile", throwing(ExtensionException.requeueAfter(NEVER)));
    seed.faults().injectAt(1, Fault.FORBIDDEN, labelled("Error"));
    start();

    Infrastructure infrastructure = create();
    await().until(() -> requests().contains("Error"));
    settle();

    assertThat(calls).hasSize(1);
    assertThat(outcome(seed.get(infrastructure))).isEqualTo("Create/Processing");
  }

  @Test
  void resultsThatTheServerRefusesBecomeTheError() {
    once(
        "reconcile",
        (infrastructure, context) -> context.set(Infrastructure.NODES_CIDR, "nonsense"));
    seed.faults().inject(Fault.INVALID, request -> request.body().contains("nonsense"));
    seed.start(builder().backoff(NEVER, NEVER).build());

    assertThat(seed.awaitError(create()).description())
        .isEqualTo("Error reconciling infrastructure: its results are refused: an injected fault");
  }

  @Test
  void twoEqualFindingsAreOneConfigurationProblem() {
    seed.start(
        builder()
            .validator(
                (infrastructure, context) ->
                    List.of(FieldError.required("vpc", ""), FieldError.required("vpc", "")))
            .build());

    LastError error = seed.awaitError(create());

    assertThat(error.description())
        .isEqualTo("Error checking infrastructure config: vpc: Required value");
    assertThat(error.codes()).containsExactly(CONFIGURATION_PROBLEM);
    assertThat(calls).isEmpty();
  }

  @Test
  void anInternalFindingLeavesTheCodeToTheTableAndNeverBlocksADeletion() {
    seed.start(
        builder()
            .knownCodes(TABLE)
            .validator(
                (infrastructure, context) ->
                    List.of(
                        FieldError.required("vpc", ""),
                        FieldError.internal("zones", "Unauthorized")))
            .build());
    Infrastructure infrastructure = seed.create(Infrastructure.class, SPEC, "restore");

    LastError error = seed.awaitError(infrastructure);
    seed.deleteAndAwaitGone(infrastructure);

    assertThat(error.description())
        .isEqualTo(
            "Error checking Infrastructure config: [vpc: Required value, zones: Internal error:"
                + " Unauthorized]");
    assertThat(error.codes()).containsExactly(INFRA_UNAUTHORIZED);
    assertThat(calls).containsExactly("delete");
  }
}

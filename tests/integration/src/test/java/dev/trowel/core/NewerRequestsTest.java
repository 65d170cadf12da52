package dev.trowel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.flow.Task;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.OperationType;
import dev.trowel.infrastructure.Infrastructure;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A request arrives while the one before it is still being served, or waits out its backoff. */
class NewerRequestsTest extends Stage {
  private final CountDownLatch waiting = new CountDownLatch(1);

  @ParameterizedTest
  @CsvSource({"reconcile,Create", "migrate,Migrate", "delete,"})
  @Tag("slow")
  void aNewerRequestEndsAWaitWithoutAnOutcome(String next, String reported) throws Exception {
    once("reconcile", (resource, context) -> waitForEver(context));
    seed.start(builder().backoff(NEVER, NEVER).build());
    Infrastructure infrastructure = create();
    waiting.await();

    if (next.equals("delete")) {
      seed.deleteAndAwaitGone(infrastructure);
    } else {
      seed.requestOperation(infrastructure, next);
      await().until(() -> outcome(seed.get(infrastructure)).equals(reported + "/Succeeded"));
    }
    settle();

    assertThat(calls).containsExactly("reconcile", next);
    assertThat(requests()).doesNotContain("Error");
  }

  @Test
  void aRequestFromBeforeTheWaitEndsItEvenIfNothingIsLeftToWaitFor() {
    AtomicBoolean wentOn = new AtomicBoolean();
    once(
        "reconcile",
        (resource, context) -> {
          context.set(Infrastructure.NODES_CIDR, "10.0.0.0/16");
          seed.requestOperation(resource, "reconcile");
          context.saveState(Map.of("step", 1)); // Its conflict brings the request into the cache.
          context.await(NEVER, Optional::empty);
          wentOn.set(true);
        });
    start();
    Infrastructure infrastructure = create();

    await().until(() -> calls.size() == 2);

    assertThat(wentOn).isFalse();
    assertThat(seed.get(infrastructure).field(String.class, "status", "nodesCIDR"))
        .contains("10.0.0.0/16");
  }

  @Test
  void theOtherStepsOfAFlowEndTooAndASwallowedCancellationIsNoSuccess() throws Exception {
    once(
        "reconcile",
        (resource, context) -> {
          Task retried = step -> waitForEver(context);
          try {
            Task.parallel(
                    retried.retry(Duration.ZERO, NEVER), step -> new CountDownLatch(1).await())
                .run(context);
          } catch (InterruptedException e) {
            calls.add("swallowed");
          }
        });
    start();
    Infrastructure infrastructure = create();
    waiting.await();

    seed.requestOperation(infrastructure, "reconcile");
    seed.awaitSucceeded(infrastructure, OperationType.CREATE);

    assertThat(calls).containsExactly("reconcile", "swallowed", "reconcile");
    assertThat(requests()).doesNotContain("Error").containsOnlyOnce("Succeeded");
  }

  @ParameterizedTest
  @ValueSource(strings = {"reconcile", "restore"})
  void aChangeThatIsNoRequestLetsTheWaitGoOn(String operation) throws Exception {
    AtomicBoolean ready = new AtomicBoolean();
    on(
        operation,
        (resource, context) -> {
          waiting.countDown();
          context.await(NEVER, () -> ready.get() ? Optional.empty() : Optional.of("not yet"));
        });
    start();
    Infrastructure infrastructure = seed.create(Infrastructure.class, SPEC, operation);
    waiting.await();

    seed.patch(infrastructure, "{metadata: {labels: {a: b}}, spec: {providerConfig: {a: b}}}");
    settle();
    ready.set(true);

    await().until(() -> outcome(seed.get(infrastructure)).endsWith("Succeeded"));
    assertThat(calls).containsExactly(operation);
  }

  @Test
  void aNewRequestStartsItsBackoffAnew() {
    on("reconcile", throwing(new IOException("over quota")));
    seed.start(builder().backoff(Duration.ofMillis(100), NEVER).build());
    Infrastructure infrastructure = create();
    // Without a new start, twelve failures would put the next attempt minutes away.
    for (int i = 0; i < 12; i++) {
      seed.requestOperation(infrastructure, "reconcile");
      seed.await(infrastructure, "be claimed", now -> Annotations.operation(now).isEmpty());
    }
    settle();

    once("reconcile", throwing(new IOException("over quota, for the last time")));
    seed.requestOperation(infrastructure, "reconcile");

    await().until(() -> outcome(seed.get(infrastructure)).equals("Create/Succeeded"));
  }

  private void waitForEver(Context context) throws InterruptedException {
    context.await(
        NEVER,
        () -> {
          waiting.countDown();
          return Optional.of("it never ends");
        });
  }
}

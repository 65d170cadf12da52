package dev.trowel.core;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trowel.core.controller.RunningControllers;
import dev.trowel.core.model.OperationType;
import dev.trowel.infrastructure.Infrastructure;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever an actuator does, its object shows an outcome and the other objects are served. */
class StressTest extends Stage {
  private static final class Mute extends RuntimeException {
    @Override
    public String getMessage() {
      throw new IllegalStateException("no message either");
    }
  }

  private static final class Bottomless extends RuntimeException {
    @Override
    public synchronized Throwable getCause() {
      return new Bottomless();
    }

    @Override
    public String getMessage() {
      return "bottomless";
    }
  }

  static Stream<Arguments> exceptions() {
    Exception caused = new IOException("the root");
    Exception suppressing = caused;
    for (int i = 0; i < 2000; i++) {
      caused = new IOException("level " + i + ".", caused);
      Exception outer = new IOException("level " + i + ".");
      outer.addSuppressed(suppressing);
      suppressing = outer;
    }
    return Stream.of(
        arguments(named("2,000 causes", caused), "the root"),
        arguments(named("2,000 suppressed", suppressing), "the root"),
        arguments(named("a getMessage that throws", new Mute()), "Mute"),
        arguments(named("causes without end", new Bottomless()), "bottomless"),
        arguments(
            named("1 MB", new IOException("x".repeat(1_000_000), new IOException("the root"))),
            "the root"));
  }

  @ParameterizedTest
  @MethodSource("exceptions")
  @Tag("slow")
  void anyExceptionIsReportedAndCostsNoWorker(Exception thrown, String shown) {
    on("reconcile", throwing(thrown));
    RunningControllers running = seed.start(builder().backoff(NEVER, NEVER).build());

    assertThat(seed.awaitError(create()).description()).endsWith(shown);

    settle();
    assertThat(running.isHealthy()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "2000000,true,the cloud is on fire",
    "1572000,false,its results are refused",
    "4000000,false,its results are refused"
  })
  void aProviderStatusThatCannotBeStoredHidesNoOutcome(int size, boolean fails, String shown) {
    on(
        "reconcile",
        (infrastructure, context) -> {
          context.setProviderStatus(Map.of("blob", "x".repeat(size)));
          checkState(!fails, "the cloud is on fire");
        });
    seed.start(builder().backoff(NEVER, NEVER).build());

    assertThat(seed.awaitError(create()).description()).contains(shown);
  }

  @Test
  @Tag("slow")
  void aCallThatIgnoresItsTimeLimitIsReportedWhileItRunsAndRepeatedAfterwards() {
    CountDownLatch released = new CountDownLatch(1);
    once("reconcile", (infrastructure, context) -> Uninterruptibles.awaitUninterruptibly(released));
    seed.start(builder().timeLimit(Duration.ofSeconds(1)).build());
    Infrastructure infrastructure = create();

    try {
      assertThat(seed.awaitError(infrastructure).description())
          .contains("time limit of 1s, but the call has not stopped");
    } finally {
      released.countDown();
    }
    seed.awaitSucceeded(infrastructure, OperationType.CREATE);
  }

  @Test
  void theRepeatOfAnOutcomeAfterAConflictDoesNotLandOnANamesake() {
    Infrastructure first = create();
    AtomicInteger outcomes = new AtomicInteger();
    AtomicReference<Infrastructure> recreated = new AtomicReference<>();
    seed.faults()
        .beforeRequest(
            request -> {
              int attempt = labelled("Succeeded").test(request) ? outcomes.incrementAndGet() : 0;
              if (attempt == 1) {
                seed.patch(first, "metadata: {finalizers: null}");
              } else if (attempt == 2) {
                seed.deleteAndAwaitGone(first);
                recreated.set(seed.create(Infrastructure.class, "type: other"));
              }
            });
    start();

    await().until(() -> recreated.get() != null);
    settle();

    assertThat(outcome(seed.get(recreated.get()))).isEqualTo("none");
  }
}

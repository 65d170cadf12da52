package dev.trowel.core.flow;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.core.internal.shared.error.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FlowTest {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<String> ran = new CopyOnWriteArrayList<>();
  private final List<String> reports = new CopyOnWriteArrayList<>();
  private final FlowContext context =
      new FlowContext() {
        @Override
        public Executor executor() {
          return threads;
        }

        @Override
        public void progress(int percent, String description) {
          reports.add(percent + " " + description);
        }
      };

  @AfterEach
  void stop() {
    threads.shutdownNow();
  }

  private Task note(String name) {
    return flow -> ran.add(name);
  }

  @Test
  void aSkippedTaskKeepsItsPlaceInBothDirections() throws InterruptedException {
    Flow flow =
        Flow.named("up").add("a", note("a")).skip("b", "a").add("c", note("c"), "b").build();
    flow.run(context);
    flow.reversed("down", step -> Optional.of(note("undo " + step))).run(context);

    assertThat(ran).containsExactly("a", "c", "undo c", "undo b", "undo a");
    assertThat(reports)
        .containsSubsequence("0 Starting up", "50 c", "100 up finished", "100 down finished");
  }

  @Test
  void aCancelledFlowAwaitsWhatRunsAndStartsNothingMore() {
    Thread caller = Thread.currentThread();
    Flow flow =
        Flow.named("up")
            .add(
                "a",
                unused -> {
                  try {
                    caller.interrupt();
                    new CountDownLatch(1).await();
                  } finally {
                    ran.add("a ended");
                  }
                })
            .add("b", note("b"), "a")
            .build();

    assertThatThrownBy(() -> flow.run(context)).isInstanceOf(InterruptedException.class);
    assertThat(ran).containsExactly("a ended");
  }

  @Test
  void aTaskIsRetriedTimedOutAndRecovered() throws Exception {
    Task flaky =
        unused -> {
          ran.add("try");
          checkState(ran.size() == 3);
        };
    Task stuck = unused -> new CountDownLatch(1).await();

    Task.sequence(
            flaky.retry(Duration.ZERO, Duration.ofMinutes(1)),
            stuck.timeout(Duration.ofMillis(50)).recover(failure -> note(failure.getMessage())),
            Task.parallel(note("x"), note("x")))
        .run(context);

    assertThat(ran).containsExactly("try", "try", "try", "it did not end within 50ms", "x", "x");
  }

  @Test
  void failuresStopOnlyTheirDependantsAndAreSortedByName() {
    CountDownLatch later = new CountDownLatch(1);
    Flow flow =
        Flow.named("up")
            .add(
                "z",
                unused -> {
                  later.countDown();
                  throw new IllegalStateException("first");
                })
            .add(
                "a",
                unused -> {
                  later.await();
                  throw new IllegalStateException("second");
                })
            .add("blocked", note("blocked"), "z")
            .add("free", note("free"))
            .build();

    assertThatThrownBy(() -> flow.run(context))
        .message()
        .containsSubsequence("task \"a\" failed: second", "task \"z\" failed: first");
    assertThat(ran).containsExactly("free");
  }

  @Test
  void aResultReachesTheStepsThatDependOnItsTask() throws InterruptedException {
    ResultTask<String> network = ResultTask.of(() -> "net-1");
    ResultTask<String> subnet = ResultTask.of(() -> network.result() + "/a");
    assertThatThrownBy(subnet::result).hasMessageContaining("too early");

    Flow.named("Network")
        .add("network", network)
        .add("subnet", subnet, "network")
        .build()
        .run(context);

    assertThat(subnet.result()).isEqualTo("net-1/a");
  }

  @Test
  void parallelTasksAllRunAtOnceOnAnyContext() {
    CountDownLatch started = new CountDownLatch(50);
    Task meeting =
        unused -> {
          started.countDown();
          started.await();
        };
    Task all = Task.parallel(Collections.nCopies(50, meeting).toArray(Task[]::new));

    assertTimeoutPreemptively(Duration.ofSeconds(20), () -> all.run(context));
  }

  @Test
  void parallelTasksFailWithTheirOwnErrors() {
    ExtensionException quota =
        new ExtensionException("over quota", ErrorCode.INFRA_QUOTA_EXCEEDED)
            .retryAfter(Duration.ofMinutes(1));
    Task first =
        unused -> {
          throw quota;
        };
    Task second =
        unused -> {
          throw new IOException("no route");
        };

    assertThatThrownBy(() -> Task.parallel(note("x"), first).run(context)).isSameAs(quota);
    assertThatThrownBy(() -> Task.parallel(second, first, note("y"), second).run(context))
        .satisfies(
            thrown -> {
              Failure failure = Failure.of(thrown, KnownCodes.none());
              assertThat(failure.message()).isEqualTo("no route; over quota");
              assertThat(failure.codes()).containsExactly(ErrorCode.INFRA_QUOTA_EXCEEDED);
            });
    assertThat(ran).containsExactly("x", "y");
  }

  @Test
  void aTimeoutEndsATaskThatSleeps() {
    Task slow = unused -> Thread.sleep(5_000);

    assertThatThrownBy(() -> slow.timeout(Duration.ofMillis(50)).run(context))
        .hasMessage("it did not end within 50ms");
  }

  @Test
  void aCancellationIsNeitherRetriedNorRecoveredFrom() {
    Task cancelled =
        unused -> {
          ran.add("try");
          throw new CancellationException("superseded");
        };
    Task stubborn =
        cancelled.retry(Duration.ZERO, Duration.ofSeconds(1)).recover(failure -> note("recover"));

    assertThatThrownBy(() -> stubborn.run(context)).isInstanceOf(CancellationException.class);
    assertThat(ran).containsExactly("try");
  }

  @Test
  void aFlowCanRunMoreStepsAtOnceThanByDefault() {
    CountDownLatch started = new CountDownLatch(9);
    Flow.Builder flow = Flow.named("Wide").atOnce(9);
    for (int i = 0; i < 9; i++) {
      flow.add(
          "step " + i,
          unused -> {
            started.countDown();
            started.await();
          });
    }

    assertTimeoutPreemptively(Duration.ofSeconds(20), () -> flow.build().run(context));
  }
}

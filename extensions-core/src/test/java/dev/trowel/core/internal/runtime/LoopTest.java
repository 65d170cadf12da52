package dev.trowel.core.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.core.reconcile.Tasks;
import dev.trowel.core.resource.ObjectKey;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoopTest {
  private static final ObjectKey A = new ObjectKey("n", "a");
  private static final ObjectKey B = new ObjectKey("n", "b");

  private final Tasks tasks = new Tasks();
  private final LateWatches watches = new LateWatches(null, null);
  private final DelayingQueue queue = new DelayingQueue(tasks, () -> LoopMetrics.NONE);

  @AfterEach
  void endTasks() {
    tasks.close();
  }

  @Test
  void aKeyWaitsOnceAndNeverRunsTwiceAtATime() throws InterruptedException {
    Stream.of(A, A, A).forEach(queue::add);
    assertThat(queue.take()).isEqualTo(A);

    Stream.of(A, B, A).forEach(queue::add);
    assertThat(queue.take()).isEqualTo(B);
    queue.done(A);

    assertThat(queue.take()).isEqualTo(A);
    assertThat(queue.depth()).isZero();
  }

  @Test
  void aPassThatStartsEarlierDropsThePendingDelay() throws InterruptedException {
    queue.addAfter(A, Duration.ofMillis(300));
    queue.add(A);
    assertThat(queue.take()).isEqualTo(A);
    queue.done(A);
    queue.addAfter(B, Duration.ofMillis(400));

    assertThat(queue.take()).isEqualTo(B);
  }

  @ParameterizedTest
  @CsvSource({"1,PT0.005S", "2,PT0.01S", "18,PT655.36S", "19,PT1000S", "2147483647,PT1000S"})
  void theBackOffDoublesUpToItsCeiling(int failures, Duration delay) {
    assertThat(QueueOptions.named("test").backoffAfter(failures)).isEqualTo(delay);
  }

  @Test
  void aWorkerSurvivesErrorsAndStrayInterruptsAndRetriesWithoutLimit() {
    AtomicInteger passes = new AtomicInteger();
    Loop loop =
        new Loop(
            QueueOptions.named("test")
                .withWorkers(1)
                .withBackoff(Duration.ofNanos(1), Duration.ofMillis(1)),
            pass -> {
              Thread.currentThread().interrupt();
              if (passes.incrementAndGet() < 30) {
                throw new StackOverflowError();
              }
              return Outcome.done();
            },
            null,
            tasks,
            watches);
    loop.start();

    loop.add(A);

    await().untilAtomic(passes, count -> assertThat(count).isEqualTo(30));
    loop.stop(RunningReconcile.Reason.SHUTDOWN);
    assertThat(loop.awaitStopped(System.nanoTime() + TimeUnit.SECONDS.toNanos(10))).isTrue();
  }

  @Test
  void passesThatWaitCostNoWorkerAndGoOnWithinTheLimit() {
    AtomicInteger waiting = new AtomicInteger();
    AtomicInteger working = new AtomicInteger();
    AtomicInteger mostAtWork = new AtomicInteger();
    AtomicInteger ended = new AtomicInteger();
    Loop loop =
        new Loop(
            QueueOptions.named("patient").withWorkers(2),
            pass -> {
              waiting.incrementAndGet();
              pass.await(
                  Duration.ofMinutes(1),
                  () -> waiting.get() < 41 ? Optional.of("not all wait") : Optional.empty());
              mostAtWork.accumulateAndGet(working.incrementAndGet(), Math::max);
              working.decrementAndGet();
              ended.incrementAndGet();
              return Outcome.done();
            },
            null,
            tasks,
            watches);
    loop.start();

    IntStream.range(0, 40).forEach(i -> loop.add(ObjectKey.clusterScoped("key-" + i)));
    await().until(() -> waiting.get() == 40 && loop.busy() == 0);
    waiting.incrementAndGet();

    await().until(() -> ended.get() == 40 && threadsOf("patient") == 2);
    assertThat(mostAtWork.get()).isBetween(1, 2);
    assertThat(loop.hasLostAWorker()).isFalse();
    loop.stop(RunningReconcile.Reason.SHUTDOWN);
    await().until(() -> threadsOf("patient") == 0);
  }

  @Test
  void aPassWhoseWaitIsOverTakesItsTurnUnlessItIsInterrupted() throws Exception {
    Workers workers = new Workers("turns", 1, () -> false);
    Workers.Slot first = workers.awaitSlot();
    first.release();
    Workers.Slot second = workers.awaitSlot();

    Thread resuming = new Thread(() -> first.reacquire(false));
    resuming.start();
    await().until(() -> resuming.getState() == Thread.State.WAITING);
    assertThat(workers.busy()).isEqualTo(1);
    resuming.interrupt();
    resuming.join();

    assertThat(workers.busy()).isEqualTo(2);
    first.close();
    second.close();
    assertThat(workers.busy()).isZero();
  }

  private static long threadsOf(String queue) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("trowel-" + queue))
        .count();
  }

  @Test
  void aWorkerThatDiesIsNoticed() {
    Loop loop = new Loop(QueueOptions.named("test"), pass -> Outcome.done(), null, tasks, watches);
    loop.reportTo(
        new LoopMetrics() {
          @Override
          public void finished(Outcome outcome, Duration took, boolean timedOut) {
            throw new LinkageError();
          }
        });
    loop.start();
    assertThat(loop.hasLostAWorker()).isFalse();

    loop.add(A);

    await().dontCatchUncaughtExceptions().until(loop::hasLostAWorker);
    loop.stop(RunningReconcile.Reason.SHUTDOWN);
  }
}

package dev.trowel.core.flow;

import static java.util.stream.Collectors.joining;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.error.Failure;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** A task that is running on another thread. */
final class Job {
  final String name;

  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile @Nullable Throwable failure;
  private @Nullable Thread thread;
  private boolean interrupted;

  private Job(String name) {
    this.name = name;
  }

  /** Starts it. It puts itself into the queue when it has ended. */
  static Job start(String name, Task task, FlowContext context, Queue<Job> whenEnded) {
    Job job = new Job(name);
    context
        .executor()
        .execute(
            () -> {
              try {
                job.runOn(Thread.currentThread());
                task.run(context);
              } catch (Throwable e) {
                job.failure = e;
              } finally {
                job.runOn(null);
                job.ended.countDown();
                whenEnded.add(job);
              }
            });
    return job;
  }

  synchronized void interrupt() {
    interrupted = true;
    if (thread != null) {
      thread.interrupt();
    }
  }

  void interruptAndAwait() {
    interrupt();
    Uninterruptibles.awaitUninterruptibly(ended);
  }

  Optional<Throwable> failure() {
    return Optional.ofNullable(failure);
  }

  /**
   * Raises the failure of the one job that has failed, or an exception that holds the failures of
   * several.
   */
  static void rethrowAll(List<Job> jobs) throws Exception {
    List<Throwable> failures = jobs.stream().flatMap(job -> job.failure().stream()).toList();
    if (failures.size() == 1) {
      Throwable only = failures.get(0);
      throw only instanceof Exception exception ? exception : new ExecutionException(only);
    } else if (!failures.isEmpty()) {
      ExtensionException all =
          new ExtensionException(
              failures.stream().map(Failure::messageOf).distinct().collect(joining("; ")));
      failures.forEach(all::addSuppressed);
      throw all;
    }
  }

  private synchronized void runOn(@Nullable Thread runner) {
    thread = runner;
    if (runner != null && interrupted) {
      runner.interrupt();
    }
  }
}

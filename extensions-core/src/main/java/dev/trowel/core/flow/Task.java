package dev.trowel.core.flow;

import dev.trowel.core.internal.shared.time.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/**
 * One step of a {@link Flow}. It is cancelled by an interrupt. A cancellation is never retried or
 * recovered from.
 */
@FunctionalInterface
public interface Task {
  /** Does the work. */
  void run(FlowContext context) throws Exception;

  /** Runs tasks one after another, up to the first that fails. */
  static Task sequence(Task... tasks) {
    List<Task> all = List.of(tasks);
    return context -> {
      for (Task task : all) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        task.run(context);
      }
    };
  }

  /**
   * Runs all tasks at once, and waits for them. If one task fails, its exception is thrown. If
   * several fail, the exception has all their messages and codes. To limit how many run, use a
   * {@link Flow}.
   */
  static Task parallel(Task... tasks) {
    List<Task> all = List.of(tasks);
    return context -> {
      BlockingQueue<Job> ended = new LinkedBlockingQueue<>();
      List<Job> jobs = new ArrayList<>();
      try {
        for (Task task : all) {
          if (Thread.interrupted()) {
            throw new InterruptedException();
          }
          jobs.add(Job.start("", task, context, ended));
        }
        for (int i = 0; i < jobs.size(); i++) {
          ended.take();
        }
      } finally {
        jobs.forEach(Job::interrupt);
        jobs.forEach(Job::interruptAndAwait);
      }
      Job.rethrowAll(jobs);
    };
  }

  /** Interrupts this task at a limit, waits for it to end, and fails. */
  default Task timeout(Duration limit) {
    return context -> {
      BlockingQueue<Job> ended = new LinkedBlockingQueue<>();
      Job job = Job.start("", this, context, ended);
      try {
        if (ended.poll(limit.toNanos(), TimeUnit.NANOSECONDS) == null) {
          throw new TimeoutException("it did not end within " + Durations.format(limit));
        }
      } finally {
        job.interruptAndAwait();
      }
      Job.rethrowAll(List.of(job));
    };
  }

  /**
   * Repeats this task after each failure until a limit has passed, and then fails as the last
   * attempt did.
   */
  default Task retry(Duration pause, Duration limit) {
    return context -> {
      long deadline = System.nanoTime() + limit.toNanos();
      while (true) {
        try {
          run(context);
          return;
        } catch (InterruptedException | CancellationException e) {
          throw e;
        } catch (Exception e) {
          if (System.nanoTime() + pause.toNanos() - deadline > 0) {
            throw e;
          }
          Thread.sleep(pause.toMillis()); // Even a pause of zero must notice an interrupt.
        }
      }
    };
  }

  /**
   * If this task fails, runs the task that a function returns for the failure. The outcome is then
   * the outcome of the second task.
   */
  default Task recover(Function<Exception, Task> recovery) {
    return context -> {
      try {
        run(context);
      } catch (InterruptedException | CancellationException e) {
        throw e;
      } catch (Exception e) {
        recovery.apply(e).run(context);
      }
    };
  }
}

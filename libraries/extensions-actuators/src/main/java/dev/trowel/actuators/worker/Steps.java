package dev.trowel.actuators.worker;

import dev.trowel.core.Context;
import dev.trowel.core.client.Waits;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.error.WaitTimeoutException;
import java.time.Duration;
import java.util.concurrent.CancellationException;

/** Runs the steps and waits of an operation, and words their failures as Gardener does. */
record Steps(Context context, Duration waitLimit) {
  interface Step {
    void run() throws Exception;
  }

  static void run(String failure, Step step) throws InterruptedException {
    try {
      step.run();
    } catch (InterruptedException | CancellationException e) {
      throw e;
    } catch (Exception e) {
      throw new ExtensionException(failure, e);
    }
  }

  void await(String failure, Waits.Check<RuntimeException> check) throws InterruptedException {
    run(
        failure,
        () -> {
          try {
            context.await(waitLimit, check);
          } catch (WaitTimeoutException e) {
            throw new ExtensionException(
                "retry failed with context deadline exceeded, last error: " + e.reason());
          }
        });
  }
}

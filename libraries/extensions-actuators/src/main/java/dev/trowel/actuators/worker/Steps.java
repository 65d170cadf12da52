package dev.trowel.actuators.worker;

import static java.util.Objects.requireNonNull;

import dev.trowel.core.Context;
import dev.trowel.core.client.Waits;
import dev.trowel.core.error.ExtensionException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;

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
    AtomicReference<Optional<String>> last = new AtomicReference<>(Optional.empty());
    run(
        failure,
        () -> {
          try {
            context.await(
                waitLimit,
                () -> {
                  last.set(Optional.empty()); // Stays so if the look itself fails.
                  last.set(check.reasonNotReady());
                  return requireNonNull(last.get());
                });
          } catch (ExtensionException e) {
            throw requireNonNull(last.get())
                .map(
                    reason ->
                        new ExtensionException(
                            "retry failed with context deadline exceeded, last error: " + reason))
                .orElse(e);
          }
        });
  }
}

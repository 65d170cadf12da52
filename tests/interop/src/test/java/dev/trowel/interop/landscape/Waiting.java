package dev.trowel.interop.landscape;

import com.google.common.util.concurrent.Uninterruptibles;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;

/** Waits for a check to pass. */
public final class Waiting {
  private Waiting() {}

  /**
   * Repeats a check twice a second while it fails an assertion or cannot reach a server.
   *
   * @throws AssertionError with the last failure, at the limit
   */
  public static void until(String what, Duration limit, Runnable check) {
    Instant deadline = Instant.now().plus(limit);
    while (true) {
      try {
        check.run();
        return;
      } catch (AssertionError | KubernetesClientException notYet) {
        if (Instant.now().isAfter(deadline) || Thread.currentThread().isInterrupted()) {
          throw new AssertionError(
              "Waited %d s until %s: %s".formatted(limit.toSeconds(), what, notYet.getMessage()),
              notYet);
        }
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(500));
    }
  }
}

package dev.trowel.core.internal.runtime;

import dev.trowel.core.client.ApiClient;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the surrounding process decides for its controllers.
 *
 * @param lease null to run without leader election
 * @param workers overrides the number of workers, by controller name
 * @param onLeaseLost runs after the reconciles were cancelled, and before the Lease is sought again
 * @param garden asked each time that a client for the garden is wanted
 * @param shutdownTimeout how long a shutdown waits for cancelled reconciles
 */
public record RuntimeOptions(
    @Nullable LeaseSettings lease,
    Map<String, Integer> workers,
    WatchSettings watches,
    RuntimeMetrics metrics,
    Runnable onLeaseLost,
    Optional<String> gardenerVersion,
    Supplier<Optional<ApiClient>> garden,
    Duration shutdownTimeout) {
  /** Leaves a third of Kubernetes' 30 seconds for releasing the Lease, and for the host. */
  public static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(20);

  /** No overrides and no metrics. */
  public static RuntimeOptions embedded(@Nullable LeaseSettings lease) {
    return new RuntimeOptions(
        lease,
        Map.of(),
        WatchSettings.DEFAULT,
        RuntimeMetrics.NONE,
        () -> {},
        Optional.empty(),
        Optional::empty,
        SHUTDOWN_TIMEOUT);
  }

  /** A copy with another timing of the watches. */
  public RuntimeOptions with(WatchSettings timing) {
    return new RuntimeOptions(
        lease, workers, timing, metrics, onLeaseLost, gardenerVersion, garden, shutdownTimeout);
  }
}

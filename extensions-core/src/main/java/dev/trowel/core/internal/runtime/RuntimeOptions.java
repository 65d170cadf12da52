package dev.trowel.core.internal.runtime;

import dev.trowel.core.reconcile.Meters;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the surrounding process decides for its controllers.
 *
 * @param lease null to run without leader election
 * @param workers overrides the number of workers, by controller name
 * @param metrics is given each loop, and returns what hears of it
 * @param meters takes what controllers count and time themselves
 * @param onLeaseLost runs after the passes were cancelled, and before the Lease is sought again
 */
public record RuntimeOptions(
    @Nullable LeaseSettings lease,
    Map<String, Integer> workers,
    WatchSettings watches,
    Function<Loop, LoopMetrics> metrics,
    Meters meters,
    Runnable onLeaseLost,
    Landscape landscape) {
  /** No overrides and no metrics. */
  public static RuntimeOptions embedded(@Nullable LeaseSettings lease) {
    return new RuntimeOptions(
        lease,
        Map.of(),
        WatchSettings.DEFAULT,
        loop -> LoopMetrics.NONE,
        Meters.NONE,
        () -> {},
        Landscape.UNKNOWN);
  }

  /** A copy with another timing of the watches. */
  public RuntimeOptions with(WatchSettings timing) {
    return new RuntimeOptions(lease, workers, timing, metrics, meters, onLeaseLost, landscape);
  }

  /** A copy in another landscape. */
  public RuntimeOptions with(Landscape around) {
    return new RuntimeOptions(lease, workers, watches, metrics, meters, onLeaseLost, around);
  }
}

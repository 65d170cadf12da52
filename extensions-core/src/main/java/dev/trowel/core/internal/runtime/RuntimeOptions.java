package dev.trowel.core.internal.runtime;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the surrounding process decides for its controllers.
 *
 * @param lease null to run without leader election
 * @param workers overrides the number of workers, by controller name
 * @param settings further overrides, which controllers look up by class
 * @param metrics is given each loop, and returns what hears of it
 * @param onLeaseLost runs after the passes were cancelled, and before the Lease is sought again
 */
public record RuntimeOptions(
    @Nullable LeaseSettings lease,
    Map<String, Integer> workers,
    List<Object> settings,
    Function<Loop, LoopMetrics> metrics,
    Runnable onLeaseLost) {
  /** No overrides and no metrics. */
  public static RuntimeOptions embedded(@Nullable LeaseSettings lease) {
    return new RuntimeOptions(lease, Map.of(), List.of(), loop -> LoopMetrics.NONE, () -> {});
  }

  /** The same with one more setting. */
  public RuntimeOptions with(Object setting) {
    return new RuntimeOptions(
        lease,
        workers,
        Stream.concat(Stream.of(setting), settings.stream()).toList(),
        metrics,
        onLeaseLost);
  }
}

package dev.trowel.actuators.internal.pool;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.kinds.Worker;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One zone's part of a pool's numbers. What the pool leaves out is 0. */
public record ZoneShare(
    int minimum,
    int maximum,
    IntOrString maxSurge,
    IntOrString maxUnavailable,
    int autoPreserveFailedMachineMax) {
  /**
   * The share of the zone with this index, counted from 0. The first zones get what is left over.
   *
   * @throws ExtensionException naming the pool and the field, for a malformed percentage
   */
  public static ZoneShare of(Worker.Pool pool, int index, int zones) {
    Split split = new Split(pool, index, zones);
    return new ZoneShare(
        split.count(pool.minimum()),
        split.count(pool.maximum()),
        split.limit("maxSurge", pool.maxSurge(), pool.maximum()),
        split.limit("maxUnavailable", pool.maxUnavailable(), pool.minimum()),
        split.count(
            Optional.ofNullable(pool.machineControllerManager())
                .map(Worker.MachineSettings::autoPreserveFailedMachineMax)
                .orElse(0)));
  }

  private record Split(Worker.Pool pool, int index, int zones) {
    int count(int total) {
      return total / zones + (index < total % zones ? 1 : 0);
    }

    IntOrString limit(String field, @Nullable IntOrString value, int total) {
      if (value == null || value.getValue() == null) {
        return new IntOrString(0);
      }
      if (value.getIntVal() != null) {
        return new IntOrString(count(value.getIntVal()));
      }
      String text = String.valueOf(value.getValue());
      if (!text.matches("\\+?\\d{1,9}%")) {
        throw PoolErrors.in(
            pool, field, "\"" + text + "\" is neither a whole number nor a percentage such as 25%");
      }
      return new IntOrString(weighted(Integer.parseInt(text.replace("%", "")), total) + "%");
    }

    // The rounding errors are Gardener's: another order of operations gives other results.
    private long weighted(int percent, int total) {
      return total % zones == 0
          ? percent
          : (long) Math.ceil(100.0 / ((double) total / zones) * count(total) * percent / 100.0);
    }
  }
}

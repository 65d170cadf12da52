package dev.trowel.actuators.worker.pool;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Ints;
import dev.trowel.actuators.internal.pool.PoolErrors;
import dev.trowel.actuators.internal.pool.Quantities;
import dev.trowel.components.internal.GoJson;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.kinds.Worker;
import java.math.BigDecimal;
import java.util.Optional;

/** Reads a pool's values in the form that a provider needs. */
public final class Pools {
  private static final BigDecimal GIB = BigDecimal.valueOf(1L << 30);

  private Pools() {}

  /**
   * Returns the size of a pool's root disk in GiB. Another unit is converted, so {@code 1Ti} is
   * 1024.
   *
   * @throws ExtensionException if the pool has no {@code volume}, or its size is no whole number of
   *     GiB
   */
  public static int diskSize(Worker.Pool pool) {
    Worker.Volume root = pool.volume();
    return size(pool, "volume.size", root == null ? "" : root.size());
  }

  /**
   * Returns the size of one of a pool's data volumes in GiB.
   *
   * @throws ExtensionException if it is no whole number of GiB
   */
  public static int diskSize(Worker.Pool pool, Worker.Volume dataVolume) {
    return size(pool, "dataVolumes[" + dataVolume.name() + "].size", dataVolume.size());
  }

  /**
   * Returns a pool's {@code providerConfig} as the API server serves it, which some Go providers
   * hash. Use it only to take over from such a provider: in a hash, it makes any edit replace the
   * nodes.
   */
  public static Optional<String> rawProviderConfig(Worker.Pool pool) {
    JsonNode config = pool.providerConfig();
    return config == null || config.isNull() ? Optional.empty() : Optional.of(GoJson.text(config));
  }

  private static int size(Worker.Pool pool, String field, String text) {
    return Quantities.value(text)
        .filter(bytes -> !text.startsWith("+") && !text.startsWith("-"))
        .map(bytes -> Ints.tryParse(bytes.divide(GIB).stripTrailingZeros().toPlainString()))
        .orElseThrow(
            () ->
                PoolErrors.in(
                    pool,
                    field,
                    "\"%s\" is not a whole number of GiB, such as 50Gi".formatted(text)));
  }
}

package dev.trowel.actuators.worker.pool;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import dev.trowel.components.checksum.GoJson;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.kinds.Worker;
import java.util.Optional;

/** Reads a pool's values in the form that a provider needs. */
public final class Pools {
  private static final CharMatcher NO_DIGIT = CharMatcher.inRange('0', '9').negate();

  private Pools() {}

  /**
   * The size of a pool's root disk in GiB.
   *
   * @throws ExtensionException if the pool has no {@code volume}, or its size is malformed
   */
  public static int diskSize(Worker.Pool pool) {
    Worker.Volume root = pool.volume();
    return size(pool, "volume.size", root == null ? "" : root.size());
  }

  /**
   * The size of one of a pool's data volumes in GiB.
   *
   * @throws ExtensionException if it is malformed
   */
  public static int diskSize(Worker.Pool pool, Worker.Volume dataVolume) {
    return size(pool, "dataVolumes[" + dataVolume.name() + "].size", dataVolume.size());
  }

  /**
   * A pool's {@code providerConfig} as the API server serves it, which some Go providers hash. Use
   * it only to take over from those: in a hash, it makes any edit replace the nodes.
   */
  public static Optional<String> rawProviderConfig(Worker.Pool pool) {
    JsonNode config = pool.providerConfig();
    return config == null || config.isNull() ? Optional.empty() : Optional.of(GoJson.text(config));
  }

  // Gardener admits no unit but Gi, and its providers read only the digits.
  private static int size(Worker.Pool pool, String field, String text) {
    int end = NO_DIGIT.indexIn(text);
    Integer size = Ints.tryParse(end < 0 ? text : text.substring(0, end));
    if (size == null) {
      throw new ExtensionException(
          "worker pool \"%s\": %s: \"%s\" is not a size such as 50Gi"
              .formatted(pool.name(), field, text),
          ErrorCode.CONFIGURATION_PROBLEM);
    }
    return size;
  }
}

package dev.trowel.actuators.internal.pool;

import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.kinds.Worker;

/** Builds the errors for a pool's bad settings. */
public final class PoolErrors {
  private PoolErrors() {}

  public static ExtensionException in(Worker.Pool pool, String field, String cause) {
    return new ExtensionException(
        "worker pool \"%s\": %s: %s".formatted(pool.name(), field, cause),
        ErrorCode.CONFIGURATION_PROBLEM);
  }
}

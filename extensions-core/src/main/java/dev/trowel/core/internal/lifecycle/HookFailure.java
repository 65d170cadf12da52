package dev.trowel.core.internal.lifecycle;

import static java.util.Objects.requireNonNull;

/** A failure of a kind's own work, which goes into the status after a prefix. */
final class HookFailure extends RuntimeException {
  HookFailure(String prefix, RuntimeException failure) {
    super(prefix, failure);
  }

  String prefix() {
    return requireNonNull(getMessage());
  }

  Throwable failure() {
    return requireNonNull(getCause());
  }
}

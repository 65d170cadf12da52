package dev.trowel.core.internal.runtime;

import dev.trowel.core.client.ApiClient;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What a process knows of the Gardener around it.
 *
 * @param garden asked each time that a client for the garden is wanted
 */
public record GardenerEnvironment(
    Optional<String> gardenerVersion, Supplier<Optional<ApiClient>> garden) {
  /** No version and no garden. */
  public static final GardenerEnvironment UNKNOWN =
      new GardenerEnvironment(Optional.empty(), Optional::empty);
}

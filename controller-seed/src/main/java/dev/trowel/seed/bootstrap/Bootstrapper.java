package dev.trowel.seed.bootstrap;

import dev.trowel.core.model.Seed;

/**
 * Prepares a seed cluster, and undoes that. Every method must be safe to repeat, and is cancelled
 * by an interrupt. It writes neither the Seed's status nor its finalizers; an exception ends up
 * there.
 */
public interface Bootstrapper {
  /**
   * Refuses a Seed that it cannot work with, by throwing. It writes nothing. By default all are
   * accepted.
   */
  default void prepare(Seed seed) throws Exception {}

  /** Makes the seed cluster what it should be. */
  void bootstrap(BootstrapContext context, GardenSecrets secrets) throws Exception;

  /** Removes what {@link #bootstrap} made, of which some or all may be missing. */
  void teardown(BootstrapContext context) throws Exception;
}

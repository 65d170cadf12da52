package dev.trowel.seed.bootstrap;

import dev.trowel.core.model.Seed;

/**
 * Prepares a seed cluster, and tears it down again. Every method must be safe to repeat, and is
 * cancelled by an interrupt. A bootstrapper writes neither the Seed's status nor its finalizers.
 * The controller reports an exception in the status.
 */
public interface Bootstrapper {
  /**
   * Throws if the bootstrapper cannot work with a Seed. This method must write nothing. The default
   * accepts every Seed.
   */
  default void prepare(Seed seed) throws Exception {}

  /** Makes the seed cluster what it should be. */
  void bootstrap(BootstrapContext context, GardenSecrets secrets) throws Exception;

  /** Removes what {@link #bootstrap} made, of which some or all may be missing. */
  void teardown(BootstrapContext context) throws Exception;
}

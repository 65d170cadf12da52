package dev.trowel.core.internal.decision;

/** A way in which the extension kinds differ. */
public enum Trait {
  /**
   * The kind takes part in control plane migration. It has migrate and restore, and with them the
   * rule that leaves a migrated object alone.
   */
  MIGRATES,
  /** A migration removes the finalizers of other controllers too. */
  MIGRATE_DROPS_ALL_FINALIZERS,
  /** A restore removes its annotation before it reports success, and not after. */
  RESTORE_SUCCEEDS_LAST,
  /** A deletion is forced if the Shoot confirms that. */
  FORCED_BY_SHOOT,
  /** A deletion is forced if the object itself confirms that. */
  FORCED_BY_ITSELF,
  /** No reconcile runs without the Cluster. */
  READS_CLUSTER,
  /** Narrows {@link #READS_CLUSTER} to namespaces that are labelled as a shoot's. */
  LIVES_OUTSIDE_SHOOTS,
  /** Nothing runs while the shoot has failed. */
  STOPS_FOR_FAILED_SHOOT,
  /** Events in the namespace {@code garden} are never held back for the Cluster. */
  ADMITS_GARDEN_NAMESPACE,
  /** The gardenlet keeps its own data in {@code status.state}. */
  STATE_IS_THE_GARDENLETS
}

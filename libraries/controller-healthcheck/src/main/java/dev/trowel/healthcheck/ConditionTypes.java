package dev.trowel.healthcheck;

/** The types of condition that the gardenlet merges into the Shoot's. */
public final class ConditionTypes {
  /** The condition for what runs in the shoot's namespace in the seed. */
  public static final String CONTROL_PLANE_HEALTHY = "ControlPlaneHealthy";

  /** The condition for what runs in the shoot. */
  public static final String SYSTEM_COMPONENTS_HEALTHY = "SystemComponentsHealthy";

  /** The condition for the shoot's machines. */
  public static final String EVERY_NODE_READY = "EveryNodeReady";

  /** The condition for monitoring and logging. */
  public static final String OBSERVABILITY_COMPONENTS_HEALTHY = "ObservabilityComponentsHealthy";

  private ConditionTypes() {}
}

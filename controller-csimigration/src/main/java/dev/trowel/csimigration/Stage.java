package dev.trowel.csimigration;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.LastOperation;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.version.Versions;
import java.util.Optional;
import java.util.Set;

/** What the Cluster alone says about a shoot's migration. Pure. */
enum Stage {
  /** It is finished, or not due, or not the time. */
  IDLE,
  /** The Cluster has no Shoot. */
  EMPTY,
  /** The shoot runs the migration minor, and its nodes and classes come next. */
  AT_VERSION,
  /** The shoot is past that minor. Unless it is new, it has missed its migration. */
  PAST_VERSION,
  /** Only the control plane's Deployments are left to patch. */
  CONTROL_PLANE_LEFT;

  /** Raises an exception if the Shoot or a version cannot be read. */
  static Stage of(Cluster cluster, String providerType, String configuredVersion) {
    if (cluster.annotations().containsKey(CsiConditions.FINISHED) || cluster.isDeleting()) {
      return IDLE;
    }
    Optional<Shoot> shoot = cluster.shoot();
    if (shoot.isEmpty()) {
      return EMPTY;
    }
    if (!shoot.get().providerType().equals(Optional.of(providerType))
        || shoot.get().isDeleting()
        || cluster.isFailed()) {
      return IDLE;
    }
    CsiConditions conditions = CsiConditions.withOverride(cluster, configuredVersion);
    if (!conditions.useCsi()) {
      return IDLE;
    }
    if (cluster.annotations().containsKey(CsiConditions.NEEDS_COMPLETE)) {
      return CONTROL_PLANE_LEFT;
    }
    return conditions.migrationComplete() ? PAST_VERSION : AT_VERSION;
  }

  /** Whether a kubelet is too old. One that has not said, or says nonsense, may be. */
  static boolean isOld(String kubelet, String migrationVersion) {
    try {
      return Versions.compare(kubelet, "<", migrationVersion);
    } catch (IllegalArgumentException unknown) {
      return true;
    }
  }

  /** Whether a pool is pinned to an old version. It may have no node now, and get one later. */
  static boolean hasOldPool(Shoot shoot, String migrationVersion) {
    return shoot.field(JsonNode.class, "spec", "provider", "workers").stream()
        .flatMap(JsonNode::valueStream)
        .map(pool -> pool.at("/kubernetes/version"))
        .anyMatch(pin -> pin.isTextual() && isOld(pin.asText(), migrationVersion));
  }

  /**
   * Whether the shoot is in a control plane migration, and so has no ControlPlane here although it
   * is not new.
   */
  static boolean isInControlPlaneMigration(Shoot shoot) {
    return shoot
        .lastOperation()
        .map(LastOperation::type)
        .filter(Set.of(OperationType.MIGRATE, OperationType.RESTORE)::contains)
        .isPresent();
  }
}

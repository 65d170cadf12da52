package dev.trowel.csimigration;

import static com.google.common.base.Preconditions.checkArgument;

import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.version.Versions;

/**
 * Tells a provider's webhook which volume drivers a shoot uses. The answer is a pure function of
 * the Cluster. Read the Cluster from the server, since a cached one may not show the migration's
 * progress yet.
 *
 * @param useCsi whether the shoot has reached the migration version
 * @param migrationComplete whether the built-in driver may be dropped
 */
public record CsiConditions(boolean useCsi, boolean migrationComplete) {
  /** On the Cluster, with any value: no old kubelet is left, and the legacy classes are gone. */
  public static final String NEEDS_COMPLETE =
      "csi-migration.extensions.gardener.cloud/needs-complete-feature-gates";

  /** On the Cluster, with any value: the controller has nothing left to do. */
  public static final String FINISHED =
      "csi-migration.extensions.gardener.cloud/controller-finished";

  /** On the Shoot: its own migration version, in place of the provider's. */
  public static final String VERSION_OVERRIDE =
      "alpha.csimigration.shoot.extensions.gardener.cloud/kubernetes-version";

  /**
   * The answer for a migration version such as {@code 1.18}.
   *
   * @throws IllegalArgumentException if the migration version or the shoot's version cannot be read
   */
  public static CsiConditions of(Cluster cluster, String migrationVersion) {
    String version = cluster.shoot().flatMap(Shoot::kubernetesVersion).orElse(null);
    checkArgument(
        version != null, "%s: spec.shoot.spec.kubernetes.version: Required value", cluster);
    if (Versions.compare(version, "~", migrationVersion)) {
      return new CsiConditions(true, cluster.annotations().containsKey(NEEDS_COMPLETE));
    }
    boolean past = Versions.compare(version, ">=", migrationVersion);
    return new CsiConditions(past, past);
  }

  /**
   * The answer that the controller goes by: a Shoot's {@link #VERSION_OVERRIDE} wins over the given
   * migration version.
   */
  public static CsiConditions withOverride(Cluster cluster, String migrationVersion) {
    return of(cluster, versionFor(cluster, migrationVersion));
  }

  static String versionFor(Cluster cluster, String configured) {
    return cluster
        .shoot()
        .flatMap(shoot -> Annotations.get(shoot, VERSION_OVERRIDE))
        .orElse(configured);
  }
}

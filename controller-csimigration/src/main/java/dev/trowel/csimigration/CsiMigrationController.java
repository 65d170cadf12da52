package dev.trowel.csimigration;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.ControllerBuilder;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.reconcile.QueueOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Builds the controller that waits until an upgraded shoot has no old kubelet, deletes the
 * provider's legacy StorageClasses, and has the provider's webhook look at the control plane again.
 * It runs in a seed, and never touches a volume or a claim.
 */
public final class CsiMigrationController {
  /** The default name in logs, metrics and flags. */
  public static final String NAME = "csimigration_controller";

  private CsiMigrationController() {}

  /**
   * A builder for the controller.
   *
   * @param migrationVersion the Kubernetes minor with which shoots move to CSI, such as {@code
   *     1.18}
   */
  public static Builder builder(String providerType, String migrationVersion) {
    checkArgument(!providerType.isBlank(), "the provider type must not be blank");
    checkArgument(
        migrationVersion.matches("v?\\d+\\.\\d+(\\.\\d+)?"),
        "the migration version must be major.minor, such as 1.18, but is \"%s\"",
        migrationVersion);
    return new Builder(providerType, migrationVersion);
  }

  /**
   * The options of the controller. The defaults are the name {@value #NAME}, five workers, a time
   * limit of 3 minutes and a back-off from 5 ms up to 1000 s. The migration reads no clock. Not
   * thread-safe.
   */
  public static final class Builder extends ControllerBuilder<Builder> {
    private final String providerType;
    private final String migrationVersion;
    private final Map<String, String> legacyClasses = new HashMap<>();
    private Predicate<Cluster> filter = cluster -> true;

    private Builder(String providerType, String migrationVersion) {
      super(QueueOptions.named(NAME));
      this.providerType = providerType;
      this.migrationVersion = migrationVersion;
    }

    /**
     * Deletes the class of this name if it has this provisioner. The provider's chart brings its
     * successor.
     */
    @CanIgnoreReturnValue
    public Builder legacyClass(String name, String provisioner) {
      checkArgument(
          !name.isBlank() && !provisioner.isBlank(),
          "a legacy class needs a name and a provisioner");
      legacyClasses.put(name, provisioner);
      return this;
    }

    /** Serves only Clusters that also pass this test, which must not block. */
    @CanIgnoreReturnValue
    public Builder filter(Predicate<Cluster> further) {
      filter = filter.and(further);
      return this;
    }

    @Override
    public Controller build() {
      var settings =
          new Migrator.Settings(
              providerType, migrationVersion, Map.copyOf(legacyClasses), filter, options());
      return Controller.of(
          options().name(),
          List.of(Cluster.class, Migrator.ControlPlane.class),
          setup -> new Migrator(setup, settings).start(setup));
    }
  }
}

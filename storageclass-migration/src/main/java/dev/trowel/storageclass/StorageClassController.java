package dev.trowel.storageclass;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.internal.runtime.Loop;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.internal.time.Durations;
import dev.trowel.core.model.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Builds the controller that applies a migration again and again, on its own cluster or on the
 * shoots of a seed.
 */
public final class StorageClassController {
  /** The default name in logs, metrics and flags. */
  public static final String NAME = "storageclass-migration";

  private StorageClassController() {}

  /**
   * Starts a controller's description.
   *
   * @param desired is asked for each pass, so it can follow a file that changes
   */
  public static Builder builder(Supplier<DesiredClasses> desired) {
    return new Builder(requireNonNull(desired, "desired"));
  }

  /** The options of the controller. Not thread-safe. */
  public static final class Builder {
    private final Supplier<DesiredClasses> desired;
    private StorageClassMigration migration = StorageClassMigration.standard();
    private Duration period = Duration.ofMinutes(5);
    private @Nullable SeedShoots shoots;
    private String name = NAME;

    private Builder(Supplier<DesiredClasses> desired) {
      this.desired = desired;
    }

    /** The settings of each run. */
    @CanIgnoreReturnValue
    public Builder migration(StorageClassMigration migration) {
      this.migration = requireNonNull(migration, "migration");
      return this;
    }

    /** The time between runs; 5 minutes by default. After "try later" it is at most a minute. */
    @CanIgnoreReturnValue
    public Builder syncPeriod(Duration period) {
      Durations.requirePositive("the period", period);
      this.period = period;
      return this;
    }

    /** Takes the controller's cluster for a seed, and works on these shoots of it instead. */
    @CanIgnoreReturnValue
    public Builder onShoots(SeedShoots shoots) {
      this.shoots = requireNonNull(shoots, "shoots");
      return this;
    }

    /** The name in logs, metrics and flags. Two such controllers in one process need two names. */
    @CanIgnoreReturnValue
    public Builder name(String name) {
      this.name = Loop.Settings.checkedName(name);
      return this;
    }

    /** The controller. Later changes to this builder do not affect it. */
    public Controller build() {
      return new Built(name, desired, migration, period, shoots);
    }
  }

  record Built(
      String name,
      Supplier<DesiredClasses> desired,
      StorageClassMigration migration,
      Duration period,
      @Nullable SeedShoots shoots)
      implements Controller {
    @Override
    public List<Class<? extends HasMetadata>> kinds() {
      return shoots == null ? List.of() : List.of(Cluster.class);
    }

    @Override
    public void install(Manager manager) {
      new Repeater(this, manager).install();
    }
  }
}

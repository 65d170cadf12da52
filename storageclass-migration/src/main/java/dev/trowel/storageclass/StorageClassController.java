package dev.trowel.storageclass;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.ControllerBuilder;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.reconcile.QueueOptions;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Builds the controller that applies a migration again and again, on its own cluster or on the
 * shoots of a seed. The defaults are a time limit of 20 minutes, after which a pass starts no
 * further replacement, and a back-off from 1 s up to 5 minutes. The workers are the shoots that are
 * served at once; unless they are set, {@link SeedShoots#atOnce} gives their number. The controller
 * neither writes nor compares a time of day, so the clock changes nothing.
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
  public static final class Builder extends ControllerBuilder<Builder> {
    private final Supplier<DesiredClasses> desired;
    private StorageClassMigration migration = StorageClassMigration.standard();
    private Duration period = Duration.ofMinutes(5);
    private @Nullable SeedShoots shoots;
    private boolean workersAreSet;

    private Builder(Supplier<DesiredClasses> desired) {
      super(
          QueueOptions.named(NAME)
              .withTimeLimit(Duration.ofMinutes(20))
              .withBackoff(Duration.ofSeconds(1), Duration.ofMinutes(5)));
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
      this.period = Durations.requirePositive("the period", period);
      return this;
    }

    /** Takes the controller's cluster for a seed, and works on these shoots of it instead. */
    @CanIgnoreReturnValue
    public Builder onShoots(SeedShoots shoots) {
      this.shoots = requireNonNull(shoots, "shoots");
      return this;
    }

    @Override
    @CanIgnoreReturnValue
    public Builder workers(int workers) {
      workersAreSet = true;
      return super.workers(workers);
    }

    @Override
    public Controller build() {
      int atOnce = shoots == null ? 1 : shoots.parallelism();
      QueueOptions queue = workersAreSet ? options() : options().withWorkers(atOnce);
      Repeater.Settings settings = new Repeater.Settings(desired, migration, period, shoots);
      return Controller.of(
          queue.name(),
          shoots == null ? List.of() : List.of(Cluster.class),
          term -> new Repeater(settings).install(term, queue));
    }
  }
}

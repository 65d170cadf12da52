package dev.trowel.maintenance;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.internal.runtime.Backoff;
import dev.trowel.core.internal.runtime.Loop;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.internal.time.Durations;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.Shoot;
import dev.trowel.maintenance.decision.Maintenance;
import dev.trowel.maintenance.decision.MaintenanceStep;
import dev.trowel.maintenance.decision.NamespacedCloudProfile;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.random.RandomGenerator;

/**
 * Builds the controller that maintains Shoots in their windows. It runs against a garden cluster.
 *
 * <p>Gardener's controller manager always runs its own maintenance too; see {@link
 * MaintenanceScope}.
 */
public final class MaintenanceController {
  /** The default name in logs, metrics and flags. */
  public static final String NAME = "shoot-maintenance";

  private MaintenanceController() {}

  /** Starts a controller's description. */
  public static Builder builder(MaintenanceScope scope) {
    return new Builder(requireNonNull(scope, "scope"));
  }

  /** The options of a maintenance controller. Not thread-safe. */
  public static final class Builder {
    private final MaintenanceScope scope;
    private MaintenanceStep step = Maintenance.standard();
    private boolean respectIgnore;
    private boolean observeOnly;
    private boolean metricsPerShoot;
    private int workers = 5;
    private Duration timeLimit = Duration.ofMinutes(3);
    private Backoff backoff = new Backoff(Duration.ofMillis(500), Duration.ofMinutes(5));
    private Clock clock = Clock.systemUTC();
    private RandomGenerator random = new Random();
    private String name = NAME;

    private Builder(MaintenanceScope scope) {
      this.scope = scope;
    }

    /**
     * What a run does: a {@link Maintenance} with other settings, or a step of your own. Timing,
     * guarded writes and events stay.
     */
    @CanIgnoreReturnValue
    public Builder step(MaintenanceStep step) {
      this.step = requireNonNull(step, "step");
      return this;
    }

    /**
     * Holds Shoots whose annotation {@code shoot.gardener.cloud/ignore} is true. Off by default.
     */
    @CanIgnoreReturnValue
    public Builder respectSyncPeriodOverwrite(boolean respect) {
      this.respectIgnore = respect;
      return this;
    }

    /**
     * Writes nothing, and works out what is due and what will be forced, for the metrics of {@code
     * trowel maintenance run}.
     */
    @CanIgnoreReturnValue
    public Builder observeOnly(boolean observeOnly) {
      this.observeOnly = observeOnly;
      return this;
    }

    /**
     * Gives those metrics a series for each Shoot. Off by default, since a garden can have many
     * thousands.
     */
    @CanIgnoreReturnValue
    public Builder metricsPerShoot(boolean perShoot) {
      this.metricsPerShoot = perShoot;
      return this;
    }

    /** How many Shoots are maintained at once. The default is 5. */
    @CanIgnoreReturnValue
    public Builder workers(int workers) {
      this.workers = Loop.Settings.checkedWorkers(workers);
      return this;
    }

    /** How long one run may take. The default is 3 minutes. */
    @CanIgnoreReturnValue
    public Builder timeLimit(Duration limit) {
      Durations.requirePositive("the time limit", limit);
      this.timeLimit = limit;
      return this;
    }

    /**
     * The delay after an error, which doubles up to a ceiling. The default is 500 ms up to 5
     * minutes.
     */
    @CanIgnoreReturnValue
    public Builder backoff(Duration initial, Duration ceiling) {
      this.backoff = new Backoff(initial, ceiling);
      return this;
    }

    /** The source of the time. */
    @CanIgnoreReturnValue
    public Builder clock(Clock clock) {
      this.clock = requireNonNull(clock, "clock");
      return this;
    }

    /** What spreads the runs over their windows. */
    @CanIgnoreReturnValue
    public Builder random(RandomGenerator random) {
      this.random = requireNonNull(random, "random");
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
      return new Built(
          new Settings(
              scope,
              step,
              respectIgnore,
              new Loop.Settings(name, workers, timeLimit, backoff),
              clock,
              random),
          observeOnly,
          metricsPerShoot);
    }
  }

  private record Built(Settings settings, boolean observeOnly, boolean metricsPerShoot)
      implements Controller {
    @Override
    public String name() {
      return settings.loop().name();
    }

    @Override
    public List<Class<? extends HasMetadata>> kinds() {
      return List.of(Shoot.class, CloudProfile.class, NamespacedCloudProfile.class);
    }

    @Override
    public void install(Manager manager) {
      Garden garden = new Garden(manager, settings.scope());
      if (observeOnly) {
        Observer.install(manager, garden, settings, metricsPerShoot);
      } else {
        Maintainer.install(manager, garden, settings);
      }
    }
  }
}

package dev.trowel.maintenance;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.controller.ControllerBuilder;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.maintenance.decision.Maintenance;
import dev.trowel.maintenance.decision.MaintenanceStep;
import dev.trowel.maintenance.decision.NamespacedCloudProfile;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.random.RandomGenerator;

/**
 * Builds the controller that maintains Shoots in their windows. It runs against a garden cluster.
 *
 * <p>Gardener's controller manager always runs its own maintenance too. While its Lease is held or
 * cannot be read, this controller leaves to it each Shoot whose version the two could update twice
 * in one window.
 */
public final class MaintenanceController {
  /** The default name in logs, metrics and flags. */
  public static final String NAME = "shoot-maintenance";

  private MaintenanceController() {}

  /** A builder for a controller that maintains the Shoots of a scope. */
  public static Builder builder(MaintenanceScope scope) {
    return new Builder(requireNonNull(scope, "scope"));
  }

  /**
   * The options of a maintenance controller. The defaults are the name {@value #NAME}, five
   * workers, a time limit of 3 minutes for a run, and a back-off from 500 ms up to 5 minutes. Not
   * thread-safe.
   */
  public static final class Builder extends ControllerBuilder<Builder> {
    private final MaintenanceScope scope;
    private MaintenanceStep step = Maintenance.standard();
    private boolean respectIgnore;
    private boolean observeOnly;
    private boolean metricsPerShoot;
    private RandomGenerator random = new Random();

    private Builder(MaintenanceScope scope) {
      super(QueueOptions.named(NAME).withBackoff(Duration.ofMillis(500), Duration.ofMinutes(5)));
      this.scope = scope;
    }

    /**
     * Sets what a run does: a {@link Maintenance} with other settings, or a step of your own.
     * Timing, guarded writes and events stay.
     */
    @CanIgnoreReturnValue
    public Builder step(MaintenanceStep step) {
      this.step = requireNonNull(step, "step");
      return this;
    }

    /**
     * Skips Shoots whose annotation {@code shoot.gardener.cloud/ignore} is true. Off by default.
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
     * Gives the metrics of {@link #observeOnly} a series for each Shoot. Off by default, since a
     * garden can have many thousands.
     */
    @CanIgnoreReturnValue
    public Builder metricsPerShoot(boolean perShoot) {
      this.metricsPerShoot = perShoot;
      return this;
    }

    /** Sets the source of randomness that spreads the runs over their windows. */
    @CanIgnoreReturnValue
    public Builder random(RandomGenerator random) {
      this.random = requireNonNull(random, "random");
      return this;
    }

    @Override
    public Controller build() {
      var settings =
          new Settings(scope, step, respectIgnore, metricsPerShoot, options(), clock(), random);
      return Controller.of(
          options().name(),
          List.of(Shoot.class, CloudProfile.class, NamespacedCloudProfile.class),
          observeOnly
              ? setup -> new Observer(setup, settings).start(setup)
              : setup -> new Maintainer(setup, settings).start(setup));
    }
  }
}

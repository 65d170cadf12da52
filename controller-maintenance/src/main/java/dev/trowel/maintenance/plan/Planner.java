package dev.trowel.maintenance.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.model.Shoot;
import dev.trowel.maintenance.decision.Maintenance;
import dev.trowel.maintenance.decision.MaintenanceDecision;
import dev.trowel.maintenance.decision.MaintenanceStep;
import dev.trowel.maintenance.decision.MaintenanceWindow;
import dev.trowel.maintenance.decision.Profile;
import dev.trowel.maintenance.decision.ServerForecast;
import dev.trowel.maintenance.decision.Update;
import dev.trowel.maintenance.internal.Schedule;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Says in advance what maintenance will do, by making the controller's own decisions for later
 * times. It assumes that the Shoot and the profile stay as they are, and that the API server acts
 * as {@link ServerForecast} foresees.
 */
public final class Planner {
  /** Ends the simulation if a custom step never stops making updates. */
  private static final int MAX_RUNS = 5000;

  private final MaintenanceStep step;
  private final Profiles profiles;
  private final boolean respectIgnore;

  private Planner(MaintenanceStep step, Profiles profiles, boolean respectIgnore) {
    this.step = requireNonNull(step, "step");
    this.profiles = requireNonNull(profiles, "profiles");
    this.respectIgnore = respectIgnore;
  }

  /** A planner for this step, such as {@link Maintenance#standard()}. */
  public static Planner of(MaintenanceStep step, Profiles profiles) {
    return new Planner(step, profiles, false);
  }

  /**
   * A copy for which {@code shoot.gardener.cloud/ignore} does or does not hold a Shoot. Off by
   * default.
   */
  public Planner withSyncPeriodOverwriteRespected(boolean respect) {
    return new Planner(step, profiles, respect);
  }

  /**
   * The next run, as seen at an instant. A Shoot that cannot be planned is a result, not an
   * exception.
   */
  public ShootPlan plan(Shoot shoot, Instant at) {
    return play(shoot, at, null);
  }

  /** The next run, and the upgrades of all runs that can start up to {@code until}. */
  public ShootPlan plan(Shoot shoot, Instant at, Instant until) {
    return play(shoot, at, requireNonNull(until, "until"));
  }

  private ShootPlan play(Shoot shoot, Instant at, @Nullable Instant until) {
    if (shoot.isDeleting()) {
      return new ShootPlan.Deleting(shoot.key());
    }
    try {
      Schedule schedule = Schedule.of(shoot);
      Profile profile = profiles.of(shoot);
      ServerForecast forecast = ServerForecast.of(shoot, profile, at);
      MaintenanceDecision next = run(forecast.shoot(), profile, schedule.nextRun(at));
      next.lastMaintenance(); // A malformed status must show here, not when the plan is read.
      return new ShootPlan.Scheduled(
          shoot.key(),
          schedule.window(),
          next,
          upgrades(
              forecast.shoot(),
              next,
              profile,
              schedule.window(),
              requireNonNullElse(until, next.time())),
          Schedule.hold(shoot, respectIgnore).orElse(null),
          forecast.assumptions());
    } catch (ExtensionException e) {
      return new ShootPlan.Unplannable(shoot.key(), Failure.messageOf(e));
    }
  }

  private MaintenanceDecision run(Shoot shoot, Profile profile, Instant time) {
    return ServerForecast.outcomeOf(step.decide(shoot, profile, time), profile);
  }

  private List<ShootPlan.Upgrade> upgrades(
      Shoot start,
      MaintenanceDecision first,
      Profile profile,
      MaintenanceWindow window,
      Instant until) {
    Map<Update, ShootPlan.Upgrade> upgrades = new LinkedHashMap<>();
    Shoot shoot = start;
    MaintenanceDecision run = first;
    for (int runs = 0; runs < MAX_RUNS && !run.time().isAfter(until); runs++) {
      Instant time = run.time();
      run.updates().stream()
          .filter(update -> update.moves() || update.error() != null)
          .forEach(update -> upgrades.putIfAbsent(update, new ShootPlan.Upgrade(time, update)));
      // After a night in which nothing moved, nothing will until a date in the profile has passed.
      boolean moved = run.updates().stream().anyMatch(Update::moves);
      Optional<Instant> next =
          (moved ? Optional.of(time) : profile.nextChange(time))
              .map(passed -> window.nextBegin(passed.plusNanos(1)))
              .filter(begin -> !begin.isAfter(until));
      if (next.isEmpty()) {
        break;
      }
      shoot = moved ? run.shootAfter() : shoot;
      run = run(shoot, profile, next.get());
    }
    return List.copyOf(upgrades.values());
  }
}

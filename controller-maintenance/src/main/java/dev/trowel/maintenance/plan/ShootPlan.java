package dev.trowel.maintenance.plan;

import dev.trowel.core.resource.ObjectKey;
import dev.trowel.maintenance.decision.MaintenanceDecision;
import dev.trowel.maintenance.decision.MaintenanceWindow;
import dev.trowel.maintenance.decision.Update;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What maintenance will do to one Shoot. */
public sealed interface ShootPlan {
  /** The Shoot. */
  ObjectKey shoot();

  /**
   * A Shoot that maintenance cannot work on.
   *
   * @param shoot the Shoot
   * @param cause names the object and the field
   */
  record Unplannable(ObjectKey shoot, String cause) implements ShootPlan {}

  /**
   * A Shoot that is being deleted, and so gets no further run.
   *
   * @param shoot the Shoot
   */
  record Deleting(ObjectKey shoot) implements ShootPlan {}

  /**
   * A Shoot's next run, and what follows it.
   *
   * @param shoot the Shoot
   * @param window its window
   * @param next the next run, at the earliest time that it can start
   * @param upgrades the updates of all runs up to the end of the plan, in order. A failure that
   *     repeats is listed once.
   * @param hold why Trowel's controller would not run for now; null if it would
   * @param assumptions the versions and images that the Shoot left open, and what was taken for
   *     them
   */
  record Scheduled(
      ObjectKey shoot,
      MaintenanceWindow window,
      MaintenanceDecision next,
      List<Upgrade> upgrades,
      @Nullable String hold,
      List<String> assumptions)
      implements ShootPlan {}

  /**
   * An update, and the earliest time of its run.
   *
   * @param time when the window begins, or the start of the plan if the Shoot is due then
   * @param update the update, which may be a failed one
   */
  record Upgrade(Instant time, Update update) {}
}

package dev.trowel.maintenance.internal;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.Shoot;
import dev.trowel.maintenance.decision.LastMaintenance;
import dev.trowel.maintenance.decision.MaintenanceWindow;
import dev.trowel.maintenance.internal.annotation.Keys;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * When one version of a Shoot is due.
 *
 * @param requested whether it asks for a run now
 * @param lastRun the last completed run that the Shoot itself shows
 */
public record Schedule(MaintenanceWindow window, boolean requested, Optional<Instant> lastRun) {
  /** Reads a Shoot, or raises an {@link ExtensionException} that names the field. */
  public static Schedule of(Shoot shoot) {
    Optional<Instant> reported =
        LastMaintenance.of(shoot)
            .filter(last -> !last.state().equals(OperationState.PROCESSING))
            .map(LastMaintenance::triggeredTime);
    return new Schedule(
        MaintenanceWindow.of(shoot),
        Keys.asksForRun(shoot),
        Stream.of(reported, applied(shoot))
            .flatMap(Optional::stream)
            .max(Comparator.naturalOrder()));
  }

  /** Why a Shoot gets no run at all for now, if so. */
  public static Optional<String> hold(Shoot shoot, boolean respectIgnore) {
    if (shoot.field(String.class, "spec", "seedName").orElse("").isEmpty()) {
      return Optional.of("it has no seed");
    }
    return respectIgnore && Annotations.isTrue(shoot, Keys.IGNORE)
        ? Optional.of("it has the annotation " + Keys.IGNORE)
        : Optional.empty();
  }

  /** The time in {@link Keys#APPLIED}. */
  public static Optional<Instant> applied(Shoot shoot) {
    try {
      return Annotations.get(shoot, Keys.APPLIED).map(Instant::parse);
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  public Schedule lastRunAt(Optional<Instant> time) {
    return new Schedule(window, requested, time);
  }

  /** Whether a run should start now. */
  public boolean isDue(Instant now) {
    return requested
        || (window.allowsStartAt(now)
            && lastRun.filter(last -> !last.isBefore(window.lastBegin(now))).isEmpty());
  }

  /** The earliest time of the next run. */
  public Instant nextRun(Instant now) {
    return isDue(now) ? now : window.nextBegin(now.plusNanos(1));
  }
}

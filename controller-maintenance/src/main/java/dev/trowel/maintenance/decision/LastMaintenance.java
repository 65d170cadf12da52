package dev.trowel.maintenance.decision;

import static java.util.Objects.requireNonNullElse;

import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.Shoot;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A Shoot's {@code status.lastMaintenance}.
 *
 * @param description what was done
 * @param triggeredTime when, in whole seconds
 * @param state {@code Processing}, {@code Succeeded} or {@code Failed}
 * @param failureReason only with {@code Failed}
 */
public record LastMaintenance(
    String description,
    @Nullable Instant triggeredTime,
    OperationState state,
    @Nullable String failureReason) {
  /** Fills in what is absent. */
  public LastMaintenance {
    description = requireNonNullElse(description, "");
    triggeredTime = triggeredTime == null ? null : triggeredTime.truncatedTo(ChronoUnit.SECONDS);
    state = requireNonNullElse(state, new OperationState(""));
  }

  /** The report that a Shoot has stored, if any. */
  public static Optional<LastMaintenance> of(Shoot shoot) {
    return shoot.field(LastMaintenance.class, "status", "lastMaintenance");
  }

  /** The report of a run whose changes the API server did not take. */
  public static LastMaintenance notApplied(Instant time, String cause) {
    return new LastMaintenance(
        "Maintenance failed",
        time,
        OperationState.FAILED,
        "Updates to the Shoot failed to be applied: " + cause);
  }

  /** What this report becomes after a run that has nothing to report. The time stays. */
  public LastMaintenance afterQuietRun() {
    if (state.equals(OperationState.FAILED)) {
      return new LastMaintenance(
          "Maintenance succeeded", triggeredTime, OperationState.SUCCEEDED, null);
    }
    return state.equals(OperationState.PROCESSING)
        ? new LastMaintenance(description, triggeredTime, OperationState.SUCCEEDED, failureReason)
        : this;
  }
}

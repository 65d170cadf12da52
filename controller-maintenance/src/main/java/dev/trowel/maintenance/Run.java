package dev.trowel.maintenance;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.Events;
import dev.trowel.core.client.ObjectGoneException;
import dev.trowel.core.client.Writer;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.maintenance.GardenersMaintenance.Handover;
import dev.trowel.maintenance.GardenersMaintenance.Reason;
import dev.trowel.maintenance.decision.LastMaintenance;
import dev.trowel.maintenance.decision.MaintenanceDecision;
import dev.trowel.maintenance.decision.MaintenanceWindow;
import dev.trowel.maintenance.decision.Profile;
import dev.trowel.maintenance.internal.Schedule;
import dev.trowel.maintenance.internal.annotation.Keys;
import dev.trowel.maintenance.plan.Profiles;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One maintenance run: a dry run, the report as {@code Processing}, spec and annotations in one
 * write, and the report as {@code Succeeded}. The first three rely on the version that was decided
 * on; after a conflict the decision is made again.
 */
final class Run {
  private final Pass pass;
  private final Writer<Shoot> writer;
  private final Profiles profiles;
  private final Settings settings;
  private final Instant now;
  private final Shoot start;
  private final RunEvents events;

  /** What this run has put into the status ahead of its changes, if it has. */
  private @Nullable LastMaintenance announced;

  /**
   * The decision whose changes were sent last. They may have arrived although the answer did not.
   */
  private @Nullable MaintenanceDecision sent;

  private boolean recordedError;
  private @Nullable Handover handover;

  private enum End {
    APPLIED,
    REFUSED,
    WITHDRAWN
  }

  Run(Pass pass, Shoot start, Garden garden, Settings settings, Instant now) {
    this.pass = pass;
    this.writer = pass.client().writer(start, garden::remember);
    this.profiles = garden.profiles();
    this.settings = settings;
    this.now = now;
    this.start = start;
    this.events =
        new RunEvents(
            Events.of(pass.client(), "shoot-maintenance-controller", settings.clock()), start);
  }

  /** Completes the report of an earlier run that stopped after its changes were stored. */
  void finishInterrupted() {
    updateReport(
        shoot ->
            LastMaintenance.of(shoot)
                .map(last -> wasInterrupted(shoot, last) ? last.afterQuietRun() : last));
  }

  private static boolean wasInterrupted(Shoot shoot, LastMaintenance last) {
    return last.state().equals(OperationState.PROCESSING)
        && Schedule.applied(shoot)
            .filter(time -> time.truncatedTo(ChronoUnit.SECONDS).equals(last.triggeredTime()))
            .isPresent();
  }

  /**
   * Returns whether the run is complete. It is not if the Shoot stopped being due meanwhile, or is
   * left to Gardener.
   */
  boolean perform() {
    try {
      profiles.of(start);
    } catch (RuntimeException e) {
      events.couldNotStart(e);
      throw e;
    }
    End end;
    try {
      end = writer.retrying(this::attempt);
    } catch (ObjectGoneException e) {
      throw e;
    } catch (RuntimeException e) {
      if (!survived(e)) {
        throw e;
      }
      end = End.APPLIED;
    }
    if (end == End.APPLIED) {
      MaintenanceDecision decision = requireNonNull(sent);
      try {
        updateReport(
            shoot ->
                decision
                    .report()
                    .or(() -> LastMaintenance.of(shoot).map(LastMaintenance::afterQuietRun)));
      } finally {
        events.applied(decision);
      }
    }
    return end != End.WITHDRAWN;
  }

  /** Why the Shoot was left to Gardener, if it was. */
  Optional<Handover> handover() {
    return Optional.ofNullable(handover);
  }

  /** Whether an error of this run has been written to the status, with the run's time. */
  boolean hasRecordedError() {
    return recordedError;
  }

  private End attempt(Shoot shoot) {
    if (hasArrived(shoot)) {
      return End.APPLIED;
    }
    if (!isStillWanted(shoot)) {
      retractAnnouncement();
      return End.WITHDRAWN;
    }
    if (!autoUpdate(shoot).equals(autoUpdate(start))) {
      throw new ExtensionException(
          "auto update section of Shoot " + shoot.key() + " changed mid-air");
    }
    Profile profile = profiles.of(shoot);
    MaintenanceDecision proposed = decide(shoot, profile);
    Optional<Reason> secondStep = riskOfSecondStep(shoot, proposed, profile);
    if (secondStep.isPresent() && leaveToGardener(secondStep.get())) {
      return End.WITHDRAWN;
    }
    try {
      return apply(shoot, new CredentialsBindings(pass.client()).resolve(shoot, proposed));
    } catch (CredentialsBindings.NotPermitted e) {
      if (leaveToGardener(Reason.CREDENTIALS)) {
        return End.WITHDRAWN;
      }
      refused(e);
      return End.REFUSED;
    }
  }

  /** How this run and one of Gardener's could take two steps, if they could. */
  private Optional<Reason> riskOfSecondStep(
      Shoot shoot, MaintenanceDecision decision, Profile profile) {
    if (!decision.takesStep()) {
      return Optional.empty();
    }
    // Gardener reports Processing before it writes the spec, and Succeeded only after that.
    Instant windowBegin = MaintenanceWindow.of(shoot).lastBegin(now);
    boolean showsUnfinishedRun =
        LastMaintenance.of(shoot)
            .filter(last -> last.state().equals(OperationState.PROCESSING))
            .map(LastMaintenance::triggeredTime)
            .filter(time -> !time.isBefore(windowBegin))
            .isPresent();
    if (showsUnfinishedRun && !isAnnounced(shoot)) {
      return Optional.of(Reason.UNFINISHED_RUN);
    }
    return decision.leavesStepForGardener(profile)
        ? Optional.of(Reason.FURTHER_STEP)
        : Optional.empty();
  }

  /** Returns false if Gardener is not running. */
  private boolean leaveToGardener(Reason reason) {
    handover =
        new GardenersMaintenance(pass.client(), settings.clock()).takesOver(reason).orElse(null);
    if (handover != null) {
      retractAnnouncement();
    }
    return handover != null;
  }

  private End apply(Shoot shoot, MaintenanceDecision decision) {
    ObjectNode patch = changes(shoot, decision);
    Optional<LastMaintenance> report = decision.report();
    if (report.isPresent()) {
      try {
        writer.patchOnce(Writer.Part.DRY_RUN, patch);
      } catch (KubernetesClientException e) {
        if (!ApiFailure.isRefusal(e)) {
          throw e;
        }
        refused(e);
        return End.REFUSED;
      }
      LastMaintenance full = report.get();
      announced =
          full.state().equals(OperationState.FAILED)
              ? full
              : new LastMaintenance(full.description(), now, OperationState.PROCESSING, null);
      write(Writer.Part.STATUS, reportPatch(shoot, Optional.of(announced)));
    } else if (isAnnounced(shoot)) {
      write(Writer.Part.STATUS, reportPatch(shoot, LastMaintenance.of(start)));
    }
    sent = decision;
    try {
      write(Writer.Part.MAIN, patch);
    } catch (KubernetesClientException e) {
      events.writeFailed(e);
      throw e;
    }
    return End.APPLIED;
  }

  private MaintenanceDecision decide(Shoot shoot, Profile profile) {
    try {
      return pass.interruptibly(() -> settings.step().decide(shoot, profile, now));
    } catch (Exception e) {
      Throwables.throwIfUnchecked(e);
      throw new IllegalStateException(e);
    }
  }

  private ObjectNode changes(Shoot shoot, MaintenanceDecision decision) {
    return decision
        .edited(
            after -> {
              ObjectNode annotations = after.withObject("/metadata/annotations");
              if (Keys.asksForRun(shoot)
                  && Annotations.operation(shoot)
                      .equals(Optional.of(annotations.path(Annotations.OPERATION).asText()))) {
                annotations.setAll(
                    withoutRequest(shoot)); // A step of an embedder's may have left it.
              }
              decision.report().ifPresent(report -> annotations.put(Keys.APPLIED, now.toString()));
            })
        .patch();
  }

  private void write(Writer.Part part, ObjectNode patch) {
    pass.checkCancelled();
    writer.patchOnce(part, patch);
  }

  private boolean hasArrived(Shoot shoot) {
    return sent != null
        && Schedule.applied(shoot).equals(Optional.of(now))
        && !Schedule.applied(start).equals(Optional.of(now));
  }

  /**
   * Whether a newer version of the Shoot is still due, and no other controller has maintained it
   * meanwhile.
   */
  private boolean isStillWanted(Shoot shoot) {
    Schedule schedule = Schedule.of(shoot);
    boolean nobodyElse =
        isAnnounced(shoot) || LastMaintenance.of(shoot).equals(LastMaintenance.of(start));
    boolean due = (nobodyElse ? schedule.lastRunAt(Optional.empty()) : schedule).isDue(now);
    // A request that has gone was served or taken back; it must not turn into a second run of the
    // window.
    return due
        && (schedule.requested() || !Keys.asksForRun(start))
        && !shoot.isDeleting()
        && Schedule.hold(shoot, settings.respectIgnore()).isEmpty()
        && settings.scope().matches(shoot);
  }

  private boolean isAnnounced(Shoot shoot) {
    return announced != null && LastMaintenance.of(shoot).equals(Optional.of(announced));
  }

  private void retractAnnouncement() {
    updateReport(shoot -> LastMaintenance.of(isAnnounced(shoot) ? start : shoot));
  }

  private void refused(RuntimeException refusal) {
    updateReport(shoot -> Optional.of(failure(refusal)));
    writer.patch(
        Writer.Part.MAIN,
        Writer.Guard.VERSION,
        shoot -> {
          ObjectNode patch = Json.object();
          if (Keys.asksForRun(shoot)) {
            patch.putObject("metadata").set("annotations", withoutRequest(shoot));
          }
          return patch;
        });
    events.notApplied(refusal);
  }

  /** Deals with an error. Returns true if it only hid that the changes were stored. */
  private boolean survived(RuntimeException error) {
    if (pass.isStopping()) {
      return false;
    }
    try {
      if (announced != null) {
        if (hasArrived(writer.reread())) {
          return true;
        }
        recordedError = true;
        updateReport(
            shoot ->
                isAnnounced(shoot) && !hasArrived(shoot)
                    ? Optional.of(failure(error))
                    : LastMaintenance.of(shoot));
      }
    } catch (RuntimeException second) {
      error.addSuppressed(second);
    }
    events.notApplied(error);
    return false;
  }

  private LastMaintenance failure(RuntimeException cause) {
    return LastMaintenance.notApplied(now, ApiFailure.messageOf(cause));
  }

  private void updateReport(Function<Shoot, Optional<LastMaintenance>> report) {
    writer.patch(
        Writer.Part.STATUS, Writer.Guard.VERSION, shoot -> reportPatch(shoot, report.apply(shoot)));
  }

  private static ObjectNode reportPatch(Shoot shoot, Optional<LastMaintenance> report) {
    Optional<LastMaintenance> stored = LastMaintenance.of(shoot);
    ObjectNode patch = Json.object();
    if (!stored.equals(report)) {
      patch
          .putObject("status")
          .set(
              "lastMaintenance",
              report.isEmpty()
                  ? null
                  : MergePatch.between(Json.tree(stored.orElse(null)), Json.tree(report.get())));
    }
    return patch;
  }

  /** The operation annotation without {@code maintain}; null if nothing else was in it. */
  private static ObjectNode withoutRequest(Shoot shoot) {
    return Json.object().put(Annotations.OPERATION, Keys.withoutRequest(shoot).orElse(null));
  }

  private static Optional<JsonNode> autoUpdate(Shoot shoot) {
    return shoot.field(JsonNode.class, "spec", "maintenance", "autoUpdate");
  }
}

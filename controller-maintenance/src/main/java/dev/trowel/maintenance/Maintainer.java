package dev.trowel.maintenance;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.client.Access;
import dev.trowel.core.client.ObjectGoneException;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.reconcile.WorkQueue;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.maintenance.GardenersMaintenance.Handover;
import dev.trowel.maintenance.decision.MaintenanceWindow;
import dev.trowel.maintenance.internal.Schedule;
import dev.trowel.maintenance.internal.annotation.Keys;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The reconciler: it starts a {@link Run} for a Shoot that is due, and otherwise sets the Shoot's
 * timer.
 */
final class Maintainer {
  private static final Logger LOG = LoggerFactory.getLogger(Maintainer.class);

  /**
   * This process's last run for a Shoot. The Shoot does not show a quiet one, and shows an error as
   * if it were complete.
   */
  private record Memory(String uid, Instant time, boolean complete) {}

  private final Garden garden;
  private final Settings settings;
  private final LeftShoots left;
  private final Map<ObjectKey, Memory> memories = new ConcurrentHashMap<>();

  Maintainer(Setup setup, Settings settings) {
    this.garden = new Garden(setup, settings.scope());
    this.settings = settings;
    this.left = new LeftShoots(setup.meters());
  }

  void start(Setup setup) {
    for (String namespace : settings.scope().namespaceNames()) {
      setup.require(Access.to(Garden.SHOOTS, "get", "patch").in(namespace));
      setup.require(Access.to(Garden.SHOOTS, "patch").onStatus().in(namespace));
    }
    WorkQueue queue = setup.queue(settings.queue(), this::reconcile);
    garden.onShootChange(
        (before, after) -> {
          if (before == null || after == null || triggers(before, after)) {
            queue.add(requireNonNullElse(after, before).key());
          }
        });
  }

  /**
   * A change that was stored just before a crash may reach a lagging view only now, and its report
   * has yet to be finished.
   */
  private boolean triggers(Shoot before, Shoot after) {
    return !Schedule.applied(before).equals(Schedule.applied(after))
        || (Keys.asksForRun(after) && !Keys.asksForRun(before))
        || (isHeld(before) && !isHeld(after))
        || !before
            .field(JsonNode.class, "spec", "maintenance", "timeWindow")
            .equals(after.field(JsonNode.class, "spec", "maintenance", "timeWindow"));
  }

  private boolean isHeld(Shoot shoot) {
    return Schedule.hold(shoot, settings.respectIgnore()).isPresent();
  }

  private Outcome reconcile(Pass pass) throws Exception {
    Optional<Shoot> found = garden.shoot(pass.key()).filter(shoot -> !shoot.isDeleting());
    if (found.isEmpty()) {
      memories.remove(pass.key());
      left.forget(pass.key());
      return Outcome.done();
    }
    Shoot shoot = found.get();
    MaintenanceWindow window;
    try {
      window = MaintenanceWindow.of(shoot);
    } catch (ExtensionException e) {
      LOG.error("{}: No maintenance until the window is corrected: {}", shoot, e.getMessage());
      return Outcome.done();
    }
    Instant now = settings.clock().instant();
    try {
      if (!isHeld(shoot)) {
        Run run = new Run(pass, shoot, garden, settings, now);
        run.finishInterrupted();
        if (schedule(shoot).isDue(now)) {
          perform(run, shoot, now);
        }
        Optional<Handover> handover = run.handover();
        if (handover.isPresent()) {
          return Outcome.after(left.leave(shoot, handover.get(), now));
        }
      }
    } catch (ObjectGoneException e) {
      return Outcome.done();
    }
    left.forget(pass.key());
    return Outcome.after(settings.untilNextStart(window));
  }

  private void perform(Run run, Shoot shoot, Instant now) throws Exception {
    try {
      if (run.perform()) {
        memories.put(shoot.key(), new Memory(shoot.uid(), now, true));
      }
    } catch (Exception e) {
      Optional<Instant> earlier =
          memoryOf(shoot).filter(last -> !last.complete()).map(Memory::time);
      Instant errorTime = run.hasRecordedError() ? now : earlier.orElse(now);
      memories.put(shoot.key(), new Memory(shoot.uid(), errorTime, false));
      throw e;
    }
  }

  private Schedule schedule(Shoot shoot) {
    Schedule stored = Schedule.of(shoot);
    Memory memory = memoryOf(shoot).orElse(null);
    if (memory == null) {
      return stored;
    }
    if (memory.complete()) {
      return stored.lastRunAt(
          stored.lastRun().filter(memory.time()::isBefore).or(() -> Optional.of(memory.time())));
    }
    boolean showsOurError =
        stored.lastRun().equals(Optional.of(memory.time().truncatedTo(ChronoUnit.SECONDS)));
    return showsOurError ? stored.lastRunAt(Schedule.applied(shoot)) : stored;
  }

  private Optional<Memory> memoryOf(Shoot shoot) {
    return Optional.ofNullable(memories.get(shoot.key()))
        .filter(memory -> memory.uid().equals(shoot.uid()));
  }
}

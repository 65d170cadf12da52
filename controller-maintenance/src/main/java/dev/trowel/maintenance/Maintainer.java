package dev.trowel.maintenance;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.client.Access;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.ObjectGoneException;
import dev.trowel.core.internal.client.Writer;
import dev.trowel.core.internal.runtime.Cancellation;
import dev.trowel.core.internal.runtime.Loop;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.internal.runtime.Outcome;
import dev.trowel.core.internal.runtime.Reconciler;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.maintenance.decision.MaintenanceWindow;
import dev.trowel.maintenance.internal.Schedule;
import dev.trowel.maintenance.internal.annotation.Keys;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The reconciler: it starts a {@link Run} for a Shoot that is due, and otherwise sets the Shoot's
 * timer.
 */
final class Maintainer implements Reconciler {
  private static final Logger LOG = LoggerFactory.getLogger(Maintainer.class);

  /**
   * This process's last run for a Shoot. The Shoot does not show a quiet one, and shows an error as
   * if it were complete.
   */
  private record Memory(String uid, Instant time, boolean complete) {}

  private final Api api;
  private final Garden garden;
  private final Settings settings;
  private final Map<ObjectKey, Memory> memories = new ConcurrentHashMap<>();

  private Maintainer(Api api, Garden garden, Settings settings) {
    this.api = api;
    this.garden = garden;
    this.settings = settings;
  }

  static void install(Manager manager, Garden garden, Settings settings) {
    for (String namespace : settings.scope().namespaceNames()) {
      manager.require(Access.to(Garden.SHOOTS, "get", "patch").in(namespace));
      manager.require(Access.to(Garden.SHOOTS, "patch").onStatus().in(namespace));
    }
    Maintainer maintainer = new Maintainer(manager.api(), garden, settings);
    Loop loop = manager.loop(settings.loop(), maintainer);
    garden.onShootChange(
        (before, after) -> {
          if (before == null || after == null || maintainer.triggers(before, after)) {
            loop.add(requireNonNullElse(after, before).key());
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

  @Override
  public Outcome reconcile(ObjectKey key, Cancellation cancellation) throws Exception {
    Optional<Shoot> found = garden.shoot(key).filter(shoot -> !shoot.isDeleting());
    if (found.isEmpty()) {
      memories.remove(key);
      return new Outcome.Done();
    }
    Shoot shoot = found.get();
    MaintenanceWindow window;
    try {
      window = MaintenanceWindow.of(shoot);
    } catch (ExtensionException e) {
      LOG.error("No maintenance until the window is corrected: {}", e.getMessage());
      return new Outcome.Done();
    }
    Instant now = settings.clock().instant();
    try {
      if (!isHeld(shoot)) {
        Run run =
            new Run(
                api,
                new Writer<>(api, Garden.SHOOTS, shoot, garden::remember),
                garden.profiles(),
                settings,
                now,
                cancellation);
        run.finishInterrupted();
        if (schedule(shoot).isDue(now)) {
          perform(run, shoot, now);
        }
      }
    } catch (ObjectGoneException e) {
      return new Outcome.Done();
    }
    return new Outcome.After(settings.untilNextStart(window));
  }

  private void perform(Run run, Shoot shoot, Instant now) throws Exception {
    try {
      if (run.perform()) {
        memories.put(shoot.key(), new Memory(shoot.uid(), now, true));
      }
    } catch (Exception e) {
      memories.put(
          shoot.key(),
          new Memory(
              shoot.uid(),
              run.lastErrorTime()
                  .orElseGet(
                      () ->
                          memoryOf(shoot)
                              .filter(memory -> !memory.complete())
                              .map(Memory::time)
                              .orElse(now)),
              false));
      throw e;
    }
  }

  private Schedule schedule(Shoot shoot) {
    Schedule stored = Schedule.of(shoot);
    return memoryOf(shoot)
        .map(
            memory -> {
              if (memory.complete()) {
                return stored.lastRunAt(
                    Stream.concat(stored.lastRun().stream(), Stream.of(memory.time()))
                        .max(Comparator.naturalOrder()));
              }
              boolean showsOurError =
                  stored
                      .lastRun()
                      .equals(Optional.of(memory.time().truncatedTo(ChronoUnit.SECONDS)));
              return showsOurError ? stored.lastRunAt(Schedule.applied(shoot)) : stored;
            })
        .orElse(stored);
  }

  private Optional<Memory> memoryOf(Shoot shoot) {
    return Optional.ofNullable(memories.get(shoot.key()))
        .filter(memory -> memory.uid().equals(shoot.uid()));
  }
}

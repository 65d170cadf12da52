package dev.trowel.maintenance;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.reconcile.WorkQueue;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.maintenance.decision.MaintenanceWindow;
import dev.trowel.maintenance.decision.Update;
import dev.trowel.maintenance.internal.Schedule;
import dev.trowel.maintenance.plan.Planner;
import dev.trowel.maintenance.plan.ShootPlan;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The reconciler that writes nothing: it keeps each Shoot's outlook current, for the metrics. */
final class Observer {
  private static final Logger LOG = LoggerFactory.getLogger(Observer.class);
  private static final String PREFIX = "trowel_maintenance_";

  /** The little that is kept of a plan. The schedule is null for a Shoot that cannot be planned. */
  private record Outlook(
      @Nullable Schedule schedule, boolean held, List<ShootPlan.Upgrade> forced) {
    String state(Instant now) {
      if (schedule == null) {
        return "unplannable";
      }
      return held ? "held" : schedule.isDue(now) ? "due" : "waiting";
    }
  }

  private record Series(String name, Map<String, String> labels) {}

  private final Garden garden;
  private final Planner planner;
  private final Settings settings;
  private final Map<ObjectKey, Outlook> outlooks = new ConcurrentHashMap<>();

  Observer(Setup setup, Settings settings) {
    this.garden = new Garden(setup, settings.scope());
    this.planner =
        Planner.of(settings.step(), garden.profiles())
            .withSyncPeriodOverwriteRespected(settings.respectIgnore());
    this.settings = settings;
  }

  void start(Setup setup) {
    WorkQueue queue = setup.queue(settings.queue(), pass -> reconcile(pass.key()));
    garden.onShootChange((before, after) -> queue.add(requireNonNullElse(after, before).key()));
    garden.onProfileChange(queue::add);
    setup.export(this::report);
  }

  private Outcome reconcile(ObjectKey key) {
    Instant now = settings.clock().instant();
    Optional<Shoot> shoot = garden.shoot(key);
    ShootPlan plan =
        shoot
            .map(found -> planner.plan(found, now, Instant.MAX))
            .orElse(new ShootPlan.Deleting(key));
    if (plan instanceof ShootPlan.Scheduled scheduled) {
      outlooks.put(
          key,
          new Outlook(
              Schedule.of(shoot.orElseThrow()),
              scheduled.hold() != null,
              scheduled.upgrades().stream().filter(upgrade -> upgrade.update().forced()).toList()));
      // If the window passes without a run, all that was planned moves by a day.
      MaintenanceWindow window = scheduled.window();
      Instant begin = window.allowsStartAt(now) ? window.lastBegin(now) : window.nextBegin(now);
      return Outcome.after(
          Duration.between(now, begin.plus(window.effectiveLength()).plusSeconds(1)));
    }
    if (plan instanceof ShootPlan.Unplannable unplannable) {
      LOG.warn("Shoot {} cannot be planned: {}", key, unplannable.cause());
      outlooks.put(key, new Outlook(null, false, List.of()));
    } else {
      outlooks.remove(key);
    }
    return Outcome.done();
  }

  private void report(Setup.Gauges gauges) {
    Instant now = settings.clock().instant();
    Map<Series, Double> values = new HashMap<>();
    if (!settings.metricsPerShoot()) {
      Stream.of("due", "waiting", "held", "unplannable")
          .forEach(state -> values.put(new Series("shoots", Map.of("state", state)), 0.0));
    }
    outlooks.forEach(
        (shoot, outlook) -> {
          Map<String, String> state = labels(shoot, Map.of("state", outlook.state(now)));
          values.merge(new Series("shoots", state), 1.0, Double::sum);
          for (ShootPlan.Upgrade upgrade : outlook.forced()) {
            Map<String, String> labels = labels(shoot, labelsOf(upgrade.update()));
            double seconds = Math.max(0, Duration.between(now, upgrade.time()).toSeconds());
            values.merge(new Series("forced_upgrades", labels), 1.0, Double::sum);
            values.merge(new Series("forced_upgrade_seconds", labels), seconds, Math::min);
          }
        });
    values.forEach((series, value) -> gauges.set(PREFIX + series.name(), series.labels(), value));
  }

  private static Map<String, String> labelsOf(Update update) {
    String component = requireNonNullElse(update.component().image(), "kubernetes");
    String to = update.error() == null ? update.to() : "none";
    return Map.of("component", component, "from", update.from(), "to", to);
  }

  private Map<String, String> labels(ObjectKey shoot, Map<String, String> labels) {
    return settings.metricsPerShoot()
        ? ImmutableMap.<String, String>builder()
            .putAll(labels)
            .put("shoot_namespace", shoot.namespace())
            .put("shoot", shoot.name())
            .buildOrThrow()
        : labels;
  }
}

package dev.trowel.maintenance;

import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.maintenance.decision.MaintenanceStep;
import dev.trowel.maintenance.decision.MaintenanceWindow;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.random.RandomGenerator;

/** What a builder has collected. */
record Settings(
    MaintenanceScope scope,
    MaintenanceStep step,
    boolean respectIgnore,
    boolean metricsPerShoot,
    QueueOptions queue,
    Clock clock,
    RandomGenerator random) {
  /** How long until a random start in the next window, counted from now. */
  Duration untilNextStart(MaintenanceWindow window) {
    Instant now = clock.instant();
    synchronized (random) {
      return Duration.between(now, window.randomStart(now, random));
    }
  }
}

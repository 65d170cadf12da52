package dev.trowel.maintenance;

import com.google.common.collect.Comparators;
import dev.trowel.core.internal.shared.metrics.Meters;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.maintenance.GardenersMaintenance.Handover;
import dev.trowel.maintenance.GardenersMaintenance.LeaseState;
import dev.trowel.maintenance.GardenersMaintenance.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The due Shoots that are left to Gardener. Each is logged and counted once, and looked at again
 * while it stays due, so that it does not lose the night if Gardener stops. Thread-safe.
 */
final class LeftShoots {
  private static final Logger LOG = LoggerFactory.getLogger(LeftShoots.class);
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

  private final Meters meters;
  private final Map<ObjectKey, Instant> leftSince = new ConcurrentHashMap<>();

  LeftShoots(Meters meters) {
    this.meters = meters;
    for (Reason reason : Reason.values()) {
      for (LeaseState lease : LeaseState.values()) {
        count(reason, lease, 0);
      }
    }
  }

  /**
   * Returns the pause before the next look, which grows with the time that the Shoot has waited.
   */
  Duration leave(Shoot shoot, Handover handover, Instant now) {
    Instant since = leftSince.putIfAbsent(shoot.key(), now);
    if (since != null) {
      return Comparators.max(
          SHORTEST_PAUSE, Comparators.min(Duration.between(since, now), LONGEST_PAUSE));
    }
    count(handover.reason(), handover.lease(), 1);
    LOG.info("{} is left to Gardener: {}", shoot, handover.description());
    return SHORTEST_PAUSE;
  }

  void forget(ObjectKey shoot) {
    leftSince.remove(shoot);
  }

  private void count(Reason reason, LeaseState lease, int amount) {
    meters.count(
        "trowel_maintenance_left_to_gardener_total",
        Map.of("reason", label(reason), "lease", label(lease)),
        amount);
  }

  private static String label(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}

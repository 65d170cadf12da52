package dev.trowel.maintenance;

import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.Events;
import dev.trowel.core.model.Shoot;
import dev.trowel.maintenance.decision.LastMaintenance;
import dev.trowel.maintenance.decision.MaintenanceDecision;
import dev.trowel.maintenance.decision.Update;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one run tells a Shoot's owner in Events, and the log. */
final class RunEvents {
  private static final Logger LOG = LoggerFactory.getLogger(RunEvents.class);

  private final Events events;
  private final Shoot shoot;
  private final String id = "[" + UUID.randomUUID().toString().substring(0, 8) + "] ";

  RunEvents(Events events, Shoot shoot) {
    this.events = events;
    this.shoot = shoot;
  }

  void couldNotStart(RuntimeException cause) {
    error("Could not initialize a new operation: " + ApiFailure.messageOf(cause));
  }

  void notApplied(RuntimeException cause) {
    error("Could not update the Shoot specification: " + ApiFailure.messageOf(cause));
  }

  /**
   * The write of spec and annotations failed. A conflict is not worth an Event, since the run goes
   * on.
   */
  void writeFailed(KubernetesClientException cause) {
    if (!ApiFailure.CONFLICT.is(cause) && !ApiFailure.NOT_FOUND.is(cause)) {
      events.warning(shoot, "MaintenanceFailed", ApiFailure.messageOf(cause));
    }
  }

  void applied(MaintenanceDecision decision) {
    LOG.info(
        "{}: {}Maintained: {}",
        shoot,
        id,
        decision.report().map(LastMaintenance::description).orElse("nothing to report"));
    for (Update update : decision.updates()) {
      boolean image = update.component().isImage();
      String reason = image ? "MachineImageVersionMaintenance" : "KubernetesVersionMaintenance";
      if (update.error() == null) {
        events.normal(shoot, reason, update.description() + ".");
      } else {
        events.warning(
            shoot,
            reason,
            "%s: %s version maintenance failed. Reason for update: %s. Error: %s"
                .formatted(
                    update.component().owner(),
                    image ? "Machine image" : "Kubernetes",
                    update.reason(),
                    update.error()));
      }
    }
    events.normal(
        shoot, "MaintenanceDone", id + "Completed; updated the Shoot specification successfully.");
  }

  private void error(String message) {
    LOG.warn("{}: {}{}", shoot, id, message);
    events.warning(shoot, "MaintenanceError", id + message);
  }
}

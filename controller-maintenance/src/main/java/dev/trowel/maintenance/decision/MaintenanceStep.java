package dev.trowel.maintenance.decision;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.Shoot;
import java.time.Instant;

/**
 * Decides what one run does to a Shoot. {@link Maintenance} is Gardener's way; an embedder can
 * supply another.
 */
@FunctionalInterface
public interface MaintenanceStep {
  /**
   * Decides, and changes nothing. It may be asked several times for one run, and from several
   * threads.
   *
   * @throws ExtensionException naming the field, if the Shoot is malformed
   */
  MaintenanceDecision decide(Shoot shoot, Profile profile, Instant now);
}

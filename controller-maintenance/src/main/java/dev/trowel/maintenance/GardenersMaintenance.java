package dev.trowel.maintenance;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;

/**
 * Finds out whether Gardener maintains Shoots too. Its controller manager always does, and does not
 * notice our runs, so some Shoots must be left to it.
 */
record GardenersMaintenance(ApiClient garden, Clock clock) {
  static final ObjectKey LEASE =
      new ObjectKey("garden", "gardener-controller-manager-leader-election");

  /** Why a Shoot is better left to Gardener. */
  enum Reason {
    FURTHER_STEP("its run could follow ours with a further step"),
    UNFINISHED_RUN("the Shoot shows a run in this window that may be Gardener's"),
    CREDENTIALS("this controller may not create the CredentialsBinding that the upgrade needs");

    private final String text;

    Reason(String text) {
      this.text = text;
    }
  }

  /** Why Gardener is taken to be running. */
  enum LeaseState {
    HELD,
    UNREADABLE
  }

  /**
   * The decision to leave a Shoot to Gardener.
   *
   * @param detail the Lease's state in words
   */
  record Handover(Reason reason, LeaseState lease, String detail) {
    String description() {
      return "the Lease %s %s, and %s".formatted(LEASE, detail, reason.text);
    }
  }

  /** Empty if Gardener is not running, so that the Shoot is ours in spite of the reason. */
  Optional<Handover> takesOver(Reason reason) {
    try {
      return garden
          .get(Kinds.LEASES, LEASE)
          .filter(this::isHeld)
          .map(lease -> new Handover(reason, LeaseState.HELD, "is held"));
    } catch (KubernetesClientException e) {
      return Optional.of(
          new Handover(
              reason, LeaseState.UNREADABLE, "cannot be read (" + ApiFailure.messageOf(e) + ")"));
    }
  }

  /** A Lease that names a holder but not its end counts as held. */
  private boolean isHeld(AnyObject lease) {
    Optional<Instant> renewed = lease.field(Instant.class, "spec", "renewTime");
    Optional<Long> seconds = lease.field(Long.class, "spec", "leaseDurationSeconds");
    Optional<Instant> end = renewed.flatMap(time -> seconds.map(time::plusSeconds));
    return !lease.field(String.class, "spec", "holderIdentity").orElse("").isEmpty()
        && end.map(clock.instant()::isBefore).orElse(true);
  }
}

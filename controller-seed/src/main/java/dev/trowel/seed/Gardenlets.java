package dev.trowel.seed;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.model.Seed;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Looks for a real gardenlet, beside which this controller must never work. A Lease that cannot be
 * read raises an exception, since a gardenlet may hold it.
 */
record Gardenlets(Clock clock) {
  /**
   * The field manager of our own renewals. The holder cannot tell us apart, since both write the
   * Seed's name.
   */
  static final String MANAGER = "trowel-seed";

  private static final Duration FRESH = Duration.ofSeconds(40);

  static ObjectKey leaseOf(Seed seed) {
    return new ObjectKey("gardener-system-seed-lease", seed.name());
  }

  Optional<String> evidenceInGarden(Seed seed, ApiClient garden) {
    return look(garden, leaseOf(seed), this::isRenewedByAnother);
  }

  Optional<String> evidenceInSeed(ApiClient seedCluster) {
    return look(seedCluster, new ObjectKey("garden", "gardenlet-leader-election"), this::isHeld);
  }

  boolean isRenewedByAnother(AnyObject lease) {
    return isRenewedWithin(lease, FRESH)
        && lease
            .json()
            .at("/metadata/managedFields")
            .valueStream()
            .anyMatch(
                entry ->
                    !entry.path("manager").asText().equals(MANAGER)
                        && entry.at("/fieldsV1/f:spec").has("f:renewTime"));
  }

  private boolean isHeld(AnyObject lease) {
    return !lease.field(String.class, "spec", "holderIdentity").orElse("").isEmpty()
        && isRenewedWithin(
            lease,
            Duration.ofSeconds(lease.field(Long.class, "spec", "leaseDurationSeconds").orElse(0L)));
  }

  private boolean isRenewedWithin(AnyObject lease, Duration age) {
    return lease
        .field(Instant.class, "spec", "renewTime")
        .filter(time -> time.plus(age).isAfter(clock.instant()))
        .isPresent();
  }

  private static Optional<String> look(
      ApiClient api, ObjectKey key, Predicate<AnyObject> isEvidence) {
    return api.get(Kinds.LEASES, key).filter(isEvidence).map(AnyObject::toString);
  }
}

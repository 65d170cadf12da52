package dev.trowel.cli;

import dev.trowel.core.client.Source;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.core.resource.AnyObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The heartbeat Leases of a seed's extensions. */
record Heartbeats(List<AnyObject> leases, Instant now) {
  private static final Source<AnyObject> LEASES =
      Source.all(Kinds.LEASES).where("metadata.name", "gardener-extension-heartbeat");

  /** Four renewals at the usual interval. A Lease with a longer one may miss two. */
  private static final long STALE_SECONDS = 120;

  static Heartbeats read(SeedReader seed, Instant now) {
    return new Heartbeats(seed.list(LEASES, lease -> true).orElse(List.of()), now);
  }

  List<String> allStale() {
    return leases.stream().filter(this::isStale).map(this::describe).toList();
  }

  /**
   * The stale heartbeat of the extension for a type. Only the holder's name links a Lease to a
   * type, so an object that nobody has picked up also gets the stale ones of unknown extensions.
   */
  List<String> staleFor(String type, boolean notPickedUp) {
    List<AnyObject> own = leases.stream().filter(lease -> serves(holder(lease), type)).toList();
    if (own.isEmpty() && notPickedUp) {
      return allStale().stream().map(line -> "perhaps related: " + line).toList();
    }
    return own.stream().allMatch(this::isStale)
        ? own.stream().map(this::describe).toList()
        : List.of();
  }

  /** By convention {@code provider-aws} serves {@code aws} and {@code aws-route53}. */
  private static boolean serves(String holder, String type) {
    return ("-" + holder).endsWith("-" + type)
        || holder.endsWith("provider-" + type.replaceFirst("-.*", ""));
  }

  private boolean isStale(AnyObject lease) {
    long interval = lease.field(Long.class, "spec", "leaseDurationSeconds").orElse(0L);
    return silence(lease).toSeconds() > Math.max(STALE_SECONDS, 2 * interval);
  }

  private Duration silence(AnyObject lease) {
    Instant renewed =
        lease
            .field(Instant.class, "spec", "renewTime")
            .or(() -> lease.field(Instant.class, "metadata", "creationTimestamp"))
            .orElse(now);
    return Duration.ofSeconds(Duration.between(renewed, now).toSeconds());
  }

  private String describe(AnyObject lease) {
    return "the heartbeat of %s in the namespace %s is stale: it was last renewed %s ago"
        .formatted(holder(lease), lease.namespace(), Durations.format(silence(lease)));
  }

  private static String holder(AnyObject lease) {
    return lease.field(String.class, "spec", "holderIdentity").orElse("an unnamed extension");
  }
}

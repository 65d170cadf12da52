package dev.trowel.core.internal.runtime;

import static com.google.common.base.Preconditions.checkArgument;

import dev.trowel.core.client.Access;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.resource.ObjectKey;
import java.time.Duration;

/**
 * The Lease that replicas compete for.
 *
 * @param duration how long others wait after the last renewal
 * @param renewDeadline how long the leader works on after its last renewal
 */
public record LeaseSettings(
    ObjectKey lease, Duration duration, Duration renewDeadline, Duration retryPeriod) {
  /** With the timing of Gardener's extensions. */
  public static LeaseSettings of(String namespace, String name) {
    checkArgument(
        !namespace.isEmpty() && !name.isEmpty(),
        "leader election needs a namespace and a name for its Lease");
    return new LeaseSettings(
        new ObjectKey(namespace, name),
        Duration.ofSeconds(15),
        Duration.ofSeconds(10),
        Duration.ofSeconds(2));
  }

  Access access() {
    return Access.to(Kinds.LEASES, "get", "create", "patch")
        .in(lease.namespace())
        .named(lease.name());
  }
}

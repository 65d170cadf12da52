package dev.trowel.seed;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.components.image.ImageVector;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.seed.bootstrap.Bootstrapper;
import java.time.Clock;
import java.time.Duration;
import java.util.List;

/**
 * What a builder has collected.
 *
 * @param identity the value of {@code status.gardener}
 * @param waitForShoots the delay while Shoots block a deletion
 * @param waitForBuckets the delay while only BackupBuckets do
 */
record SeedSettings(
    QueueOptions options,
    List<String> names,
    SeedClientProvider clients,
    Bootstrapper bootstrapper,
    ImageVector images,
    String floor,
    boolean enforceFloor,
    Capacity capacity,
    ObjectNode identity,
    boolean heartbeat,
    Duration syncPeriod,
    Duration waitForShoots,
    Duration waitForBuckets,
    Clock clock) {}

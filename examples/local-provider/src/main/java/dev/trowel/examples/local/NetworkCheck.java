package dev.trowel.examples.local;

import com.google.common.collect.Sets;
import dev.trowel.core.Surroundings;
import dev.trowel.healthcheck.Health;
import dev.trowel.healthcheck.HealthCheck;
import dev.trowel.infrastructure.Infrastructure;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Whether the network and the subnets that an Infrastructure reports are still in the cloud. */
record NetworkCheck(DirectoryCloud cloud) implements HealthCheck<Infrastructure> {
  @Override
  public Health check(Infrastructure infrastructure, Surroundings surroundings) throws IOException {
    Optional<InfrastructureStatus> reported =
        infrastructure.providerStatus(InfrastructureStatus.class);
    if (reported.isEmpty()) {
      return Health.progressing("the network has not been created yet", Duration.ofMinutes(5));
    }
    String id = reported.get().network();
    DirectoryCloud.Session session = LocalProvider.signIn(cloud, surroundings);
    if (session.network(id).isEmpty()) {
      return Health.unhealthy("the network " + id + " is gone");
    }
    Set<String> missing =
        new TreeSet<>(
            Sets.difference(reported.get().subnets().keySet(), session.subnets(id).keySet()));
    return missing.isEmpty()
        ? Health.healthy()
        : Health.unhealthy("the network " + id + " has no subnet in " + String.join(", ", missing));
  }
}

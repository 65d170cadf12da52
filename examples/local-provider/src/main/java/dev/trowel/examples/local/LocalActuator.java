package dev.trowel.examples.local;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.NetworkRanges;
import dev.trowel.examples.local.DirectoryCloud.Network;
import dev.trowel.examples.local.DirectoryCloud.Session;
import dev.trowel.infrastructure.Infrastructure;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Gives each shoot a network with a subnet in each zone. */
record LocalActuator(DirectoryCloud cloud) implements Actuator<Infrastructure> {
  @Override
  public void reconcile(Infrastructure infrastructure, Context context) throws IOException {
    InfrastructureConfig config = context.providerConfig(InfrastructureConfig.class);
    Session session = LocalProvider.signIn(cloud, context);

    // The id is saved before the network exists, so that no crash can orphan one.
    String id =
        savedNetwork(context)
            .orElseGet(() -> "net-" + UUID.randomUUID().toString().substring(0, 8));
    context.saveState(new InfrastructureState(id));

    Network wanted = new Network(config.cidr(), infrastructure.namespace(), true);
    Optional<Network> found = session.network(id);
    if (found.isPresent() && !found.get().cidr().equals(wanted.cidr())) {
      throw new ExtensionException(
          "%s: spec.providerConfig.cidr cannot change; set it back to %s"
              .formatted(infrastructure, found.get().cidr()),
          ErrorCode.CONFIGURATION_PROBLEM);
    }
    if (!found.equals(Optional.of(wanted))) {
      session.putNetwork(id, wanted);
    }

    Map<String, String> existing = session.subnets(id);
    Map<String, String> subnets = config.subnets(existing);
    for (String zone : Sets.difference(existing.keySet(), subnets.keySet())) {
      session.deleteSubnet(id, zone);
    }
    for (String zone : Sets.difference(subnets.keySet(), existing.keySet())) {
      session.putSubnet(id, zone, requireNonNull(subnets.get(zone)));
    }

    context.setProviderStatus(new InfrastructureStatus(id, subnets));
    context.set(Infrastructure.NODES_CIDR, config.cidr());
    context.set(
        Infrastructure.NETWORKING,
        new NetworkRanges(
            List.of(config.cidr()),
            context.cluster().podNetworks(),
            context.cluster().serviceNetworks()));
  }

  @Override
  public void delete(Infrastructure infrastructure, Context context) throws IOException {
    Optional<String> id = savedNetwork(context);
    if (id.isPresent()) {
      LocalProvider.signIn(cloud, context).deleteNetwork(id.get());
    }
  }

  @Override
  public void migrate(Infrastructure infrastructure, Context context) throws IOException {
    Optional<String> id = savedNetwork(context);
    if (id.isPresent()) {
      Session session = LocalProvider.signIn(cloud, context);
      Optional<Network> network = session.network(id.get());
      if (network.isPresent()) {
        session.putNetwork(
            id.get(), new Network(network.get().cidr(), network.get().owner(), false));
      }
    }
  }

  @Override
  public void restore(Infrastructure infrastructure, Context context) throws IOException {
    if (savedNetwork(context).isEmpty()) {
      // Reconciling would make a second network, and orphan the first.
      throw new ExtensionException(
          infrastructure + ": status.state is missing, so the shoot's network cannot be found");
    }
    reconcile(infrastructure, context);
  }

  private static Optional<String> savedNetwork(Context context) {
    return context.state(InfrastructureState.class).map(InfrastructureState::network);
  }
}

package ${package};

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.infrastructure.Infrastructure;
import java.util.UUID;

/** Gives each shoot a network. Any call can be repeated, so each must be safe to repeat. */
record InfrastructureActuator(Cloud cloud) implements Actuator<Infrastructure> {
  /** What the shoot's owner writes. */
  record Config(String cidr) {}

  /** What outlives a crash, and moves with the shoot to another seed. */
  record State(String network) {}

  /** What other extensions read. */
  record Status(String network) {}

  @Override
  public void reconcile(Infrastructure infrastructure, Context context) {
    Config config = context.providerConfig(Config.class);
    State state = context.state(State.class).orElseGet(() -> new State("net-" + UUID.randomUUID()));
    context.saveState(state); // Before the network exists, so that no crash can orphan it.

    cloud.ensureNetwork(state.network(), infrastructure.namespace(), config.cidr());
    context.setProviderStatus(new Status(state.network()));
  }

  @Override
  public void delete(Infrastructure infrastructure, Context context) {
    context.state(State.class).ifPresent(state -> cloud.deleteNetworkIfPresent(state.network()));
  }
}

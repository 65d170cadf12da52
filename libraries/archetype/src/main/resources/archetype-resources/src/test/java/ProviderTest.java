package ${package};

import dev.trowel.core.controller.Controller;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.ActuatorContract;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Takes the provider through every operation, on a real kube-apiserver. */
class ProviderTest extends ActuatorContract<Infrastructure> {
  private final Cloud cloud = new Cloud();

  @Test
  void survivesFaults() {
    sweepFaults();
  }

  @Override
  protected Class<Infrastructure> kind() {
    return Infrastructure.class;
  }

  @Override
  protected Controller controller() {
    return Provider.controller(cloud);
  }

  @Override
  protected String spec() {
    return "{type: '${providerType}', providerConfig: {cidr: 10.250.0.0/16}}";
  }

  @Override
  protected Set<String> cloudResources(String namespace) {
    return cloud.networkIds(namespace);
  }
}

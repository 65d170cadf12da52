package ${package};

import dev.trowel.core.controller.Controller;
import dev.trowel.kinds.Network;
import dev.trowel.testkit.ServiceContract;
import org.junit.jupiter.api.Test;

/** Takes the extension through every operation, on real kube-apiservers for seed and shoot. */
class NetworkExtensionTest extends ServiceContract<Network> {
  @Test
  void survivesFaults() {
    sweepFaults();
  }

  @Override
  protected Class<Network> kind() {
    return Network.class;
  }

  @Override
  protected Controller controller() {
    return NetworkExtension.controller();
  }

  @Override
  protected String spec() {
    return "{type: '${providerType}', podCIDR: 10.1.0.0/16, serviceCIDR: 10.2.0.0/16}";
  }
}

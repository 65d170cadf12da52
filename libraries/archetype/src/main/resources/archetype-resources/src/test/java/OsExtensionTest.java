package ${package};

import dev.trowel.core.controller.Controller;
import dev.trowel.kinds.OperatingSystemConfig;
import dev.trowel.testkit.ActuatorContract;
import org.junit.jupiter.api.Test;

/** Takes the extension through every operation, on a real kube-apiserver. */
class OsExtensionTest extends ActuatorContract<OperatingSystemConfig> {
  @Test
  void survivesFaults() {
    sweepFaults();
  }

  @Override
  protected Class<OperatingSystemConfig> kind() {
    return OperatingSystemConfig.class;
  }

  @Override
  protected Controller controller() {
    return OsExtension.controller();
  }

  @Override
  protected String spec() {
    return "{type: '${providerType}', purpose: provision, providerConfig: {greeting: Hello}}";
  }
}

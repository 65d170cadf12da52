package dev.trowel.actuators.controlplane;

import dev.trowel.core.controller.Controller;
import dev.trowel.kinds.ControlPlane;
import dev.trowel.kinds.ControlPlaneController;
import dev.trowel.testkit.ServiceContract;
import dev.trowel.testkit.TestSeed;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ControlPlaneContractTest extends ServiceContract<ControlPlane> {
  @Test
  void survivesFaults() {
    sweepFaults();
  }

  @Override
  protected Class<ControlPlane> kind() {
    return ControlPlane.class;
  }

  @Override
  protected Controller controller() {
    return ControlPlaneController.builder("acme", AcmePlane.builder().build()).build();
  }

  @Override
  protected String spec() {
    return AcmePlane.SPEC.formatted("acme");
  }

  @Override
  protected void prepare(TestSeed seed) {
    seed.setCredentials(Map.of("user", "first"));
  }
}

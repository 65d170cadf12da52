package dev.trowel.examples.aws;

import dev.trowel.core.controller.Controller;
import dev.trowel.kinds.ControlPlane;
import dev.trowel.testkit.ServiceContract;
import dev.trowel.testkit.TestSeed;
import java.util.Optional;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class ControlPlaneContractTest extends ServiceContract<ControlPlane> {
  @Override
  protected Class<ControlPlane> kind() {
    return ControlPlane.class;
  }

  @Override
  protected Controller controller() {
    return AwsProvider.controlPlanes();
  }

  @Override
  protected String spec() {
    return Samples.controlPlane(Samples.STATUS);
  }

  @Override
  protected Optional<String> rbac() throws Exception {
    return Optional.of(Samples.chart());
  }

  @Override
  protected void prepare(TestSeed seed) {
    Samples.prepare(seed);
  }
}

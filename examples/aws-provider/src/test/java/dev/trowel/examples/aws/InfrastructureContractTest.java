package dev.trowel.examples.aws;

import dev.trowel.core.controller.Controller;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.ActuatorContract;
import dev.trowel.testkit.TestSeed;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class InfrastructureContractTest extends ActuatorContract<Infrastructure> {
  @Override
  protected Class<Infrastructure> kind() {
    return Infrastructure.class;
  }

  @Override
  protected Controller controller() {
    return AwsProvider.infrastructures(Moto.aws());
  }

  @Override
  protected String spec() {
    return Samples.infrastructure(Samples.ZONE_A);
  }

  @Override
  protected Optional<String> rbac() throws Exception {
    return Optional.of(Samples.chart());
  }

  @Override
  protected void prepare(TestSeed seed) {
    Samples.prepare(seed);
  }

  @Override
  protected Set<String> cloudResources(String namespace) {
    return Moto.ids(Moto.of(namespace));
  }
}

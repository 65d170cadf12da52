package dev.trowel.examples.aws;

import dev.trowel.core.controller.Controller;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.kinds.Bastion;
import dev.trowel.testkit.ActuatorContract;
import dev.trowel.testkit.TestSeed;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class BastionContractTest extends ActuatorContract<Bastion> {
  @Override
  protected Class<Bastion> kind() {
    return Bastion.class;
  }

  @Override
  protected Controller controller() {
    return AwsProvider.bastions(Moto.aws());
  }

  @Override
  protected String spec() {
    return Samples.BASTION;
  }

  @Override
  protected Optional<String> rbac() throws Exception {
    return Optional.of(Samples.chart());
  }

  @Override
  protected void prepare(TestSeed seed) throws Exception {
    Samples.prepare(seed);
    Samples.call(Infrastructure.class, seed.namespace(), Samples.infrastructure(Samples.ZONE_A))
        .run(new InfrastructureActuator(Moto.aws())::reconcile);
  }

  @Override
  protected Set<String> cloudResources(String namespace) {
    return Moto.ids(
        Moto.of(namespace).stream().filter(it -> it.name().matches(".*-(bsg|bastion)")).toList());
  }
}

package dev.trowel.examples.aws;

import dev.trowel.core.controller.Controller;
import dev.trowel.kinds.Worker;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WorkerContract;
import java.util.Optional;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class WorkerContractTest extends WorkerContract<Worker> {
  @Override
  protected Class<Worker> kind() {
    return Worker.class;
  }

  @Override
  protected Controller controller() {
    return AwsProvider.workers();
  }

  @Override
  protected String spec() {
    return Samples.worker(Samples.STATUS, "1.0.0", "eu-west-1a", "");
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

package dev.trowel.examples.aws;

import static java.util.stream.Collectors.toSet;

import dev.trowel.core.controller.Controller;
import dev.trowel.kinds.BackupBucket;
import dev.trowel.testkit.ActuatorContract;
import dev.trowel.testkit.TestSeed;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class BucketContractTest extends ActuatorContract<BackupBucket> {
  @Override
  protected Class<BackupBucket> kind() {
    return BackupBucket.class;
  }

  @Override
  protected Controller controller() {
    return AwsProvider.buckets(Moto.aws());
  }

  @Override
  protected String spec() {
    return "{type: aws, region: eu-west-1}";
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
  protected void use(TestSeed seed, BackupBucket bucket) {
    Moto.store(bucket.name(), "left/behind");
  }

  @Override
  protected Set<String> cloudResources(String namespace) {
    return Moto.buckets().stream().filter(name -> namespace.endsWith("--" + name)).collect(toSet());
  }
}

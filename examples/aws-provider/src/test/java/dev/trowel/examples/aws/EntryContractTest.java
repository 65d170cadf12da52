package dev.trowel.examples.aws;

import dev.trowel.core.controller.Controller;
import dev.trowel.kinds.BackupEntry;
import dev.trowel.testkit.ActuatorContract;
import dev.trowel.testkit.TestSeed;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class EntryContractTest extends ActuatorContract<BackupEntry> {
  @Override
  protected Class<BackupEntry> kind() {
    return BackupEntry.class;
  }

  @Override
  protected Controller controller() {
    return AwsProvider.entries(Moto.aws());
  }

  @Override
  protected String spec() {
    return "{type: aws, region: eu-west-1, bucketName: entries}";
  }

  @Override
  protected Optional<String> rbac() throws Exception {
    return Optional.of(Samples.chart());
  }

  @Override
  protected void prepare(TestSeed seed) {
    Samples.prepare(seed);
  }

  @BeforeAll
  static void createBucket() {
    Moto.S3.get().createBucket(r -> r.bucket("entries"));
  }

  @Override
  protected void use(TestSeed seed, BackupEntry entry) {
    Moto.store("entries", entry.name() + "/full");
  }

  @Override
  protected Set<String> cloudResources(String namespace) {
    return Moto.objects("entries", namespace + "--");
  }
}

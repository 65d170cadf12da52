package dev.trowel.examples.aws;

import dev.trowel.core.controller.Controller;
import dev.trowel.kinds.DNSRecord;
import dev.trowel.testkit.ActuatorContract;
import dev.trowel.testkit.TestSeed;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class RecordContractTest extends ActuatorContract<DNSRecord> {
  @Override
  protected Class<DNSRecord> kind() {
    return DNSRecord.class;
  }

  @Override
  protected Controller controller() {
    return AwsProvider.dnsRecords(Moto.aws());
  }

  @Override
  protected String spec() {
    return Samples.record("api." + latest + ".example.com", "A", "192.0.2.1");
  }

  @Override
  protected Optional<String> rbac() throws Exception {
    return Optional.of(Samples.chart());
  }

  private final Map<String, String> zones = new HashMap<>();
  private String latest;

  @Override
  protected void prepare(TestSeed seed) {
    seed.setCredentials(
        Map.of(
            "AWS_ACCESS_KEY_ID",
            "dummy-key-id",
            "AWS_SECRET_ACCESS_KEY",
            "dummy-secret-key",
            "AWS_REGION",
            "eu-west-1"));
    latest = seed.namespace();
    zones.put(latest, Moto.createZone(latest + ".example.com"));
  }

  @Override
  protected Set<String> cloudResources(String namespace) {
    return zones.containsKey(namespace) ? Moto.records(zones.get(namespace)) : Set.of();
  }
}

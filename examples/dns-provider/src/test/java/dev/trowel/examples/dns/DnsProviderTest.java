package dev.trowel.examples.dns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.trowel.core.controller.Controller;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.LastError;
import dev.trowel.core.model.OperationType;
import dev.trowel.kinds.DNSRecord;
import dev.trowel.testkit.ActuatorContract;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.TestSeed;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class DnsProviderTest extends ActuatorContract<DNSRecord> {
  private static final String API = "api.example.test";
  private static final String OTHER_API = "api.other.example.test";

  @TempDir Path directory;
  private Knot knot;

  /** The name of each shoot's record, by namespace, in the order in which they were prepared. */
  private final Map<String, String> names = new LinkedHashMap<>();

  @BeforeEach
  void startAServer() throws IOException {
    assumeTrue(
        Knot.PROGRAM.isPresent() || "true".equals(System.getenv("CI")), "knotd is not installed");
    knot = new Knot(directory);
  }

  @AfterEach
  void stopIt() {
    if (knot != null) {
      knot.close();
    }
  }

  @Test
  void aQuerySeesTheRecordCreatedChangedRenamedAndDeleted(TestSeed seed) throws IOException {
    DNSRecord record = seed.awaitSucceeded(create(seed, "{}"), OperationType.CREATE);
    assertThat(knot.query(API, "A")).containsExactly("120 192.0.2.1");
    assertThat(record.status().zone()).isEqualTo("example.test");

    seed.requestReconcile(record, "{ttl: 30, values: [192.0.2.2, 192.0.2.3]}");
    seed.awaitSucceeded(record, OperationType.RECONCILE);
    assertThat(knot.query(API, "A")).containsExactly("30 192.0.2.2", "30 192.0.2.3");

    seed.requestReconcile(
        record, "{name: '*.apps.example.test', recordType: CNAME, values: [lb.example.net]}");
    seed.awaitSucceeded(record, OperationType.RECONCILE);
    assertThat(knot.query(API, "A")).isEmpty();
    assertThat(knot.query("shop.apps.example.test", "CNAME")).containsExactly("30 lb.example.net.");

    seed.deleteAndAwaitGone(record);
    assertThat(knot.query("shop.apps.example.test", "CNAME")).isEmpty();
  }

  @Test
  void aTextStaysATextHoweverLong(TestSeed seed) throws IOException {
    seed.awaitSucceeded(
        create(seed, "{recordType: TXT, values: ['a \"b\" \\065;" + "x".repeat(250) + "']}"),
        OperationType.CREATE);

    assertThat(knot.query(API, "TXT"))
        .containsExactly("120 \"a \\\"b\\\" \\\\065;" + "x".repeat(244) + "\" xxxxxx");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "name: api.notexample.test | is outside the zone",
        "name: 'a b.example.test' | spec.name: must be a domain name",
        "values: [localhost] | spec.values: 'localhost' is not an IP",
        "values: ['2001:db8::1'] | spec.values",
        "values: [] | spec.values: Required value",
        "recordType: MX | spec.recordType: must be one of",
        "ttl: -1 | spec.ttl"
      })
  void aBadRecordIsAConfigurationProblemAndCanBeDeleted(
      String change, String message, TestSeed seed) throws IOException {
    DNSRecord record = create(seed, "{" + change + "}");

    LastError error = seed.awaitError(record);

    assertThat(error.description()).contains(message);
    assertThat(error.codes()).containsExactly(ErrorCode.CONFIGURATION_PROBLEM);
    assertThat(knot.query(API, "A")).isEmpty();
    seed.deleteAndAwaitGone(record);
  }

  @Test
  void aWrongKeyIsUnauthenticated(TestSeed seed) {
    Map<String, String> credentials = new HashMap<>(knot.credentials());
    credentials.put("TSIGSecret", "d3Jvbmcga2V5\n");
    seed.setCredentials(credentials);
    seed.start(controller());

    assertThat(seed.awaitError(seed.create(kind(), spec())).codes())
        .containsExactly(ErrorCode.INFRA_UNAUTHENTICATED);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aNameThatHasAnAliasAndAnAddressIsAnErrorAndNoSilentSuccess(
      boolean aliasFirst, TestSeed seed) {
    String alias = "{recordType: CNAME, values: [lb.example.net]}";
    seed.awaitSucceeded(create(seed, aliasFirst ? alias : "{}"), OperationType.CREATE);
    Gardenlet other = seed.anotherShoot();
    other.setCredentials(knot.credentials());

    assertThat(other.awaitError(changed(other, aliasFirst ? "{}" : alias)).description())
        .contains("a CNAME cannot share its name");
  }

  @ParameterizedTest
  @CsvSource({"mail.example.test,MX", "example.test,NS"})
  void anAliasBesideRecordsOfATypeThatWeNeverWriteIsAnError(String name, String type, TestSeed seed)
      throws IOException {
    DNSRecord record =
        create(seed, "{name: %s, recordType: CNAME, values: [lb.example.net]}".formatted(name));

    assertThat(seed.awaitError(record).description()).contains("a CNAME cannot share its name");
    assertThat(knot.query(name, "CNAME")).isEmpty();
    seed.deleteAndAwaitGone(record);
    assertThat(knot.query(name, type)).hasSize(1);
  }

  @Test
  void anAliasGetsANewTarget(TestSeed seed) throws IOException {
    DNSRecord record = create(seed, "{recordType: CNAME, values: [old.example.net]}");
    seed.awaitSucceeded(record, OperationType.CREATE);

    seed.requestReconcile(record, "values: [new.example.net]");

    seed.awaitSucceeded(record, OperationType.RECONCILE);
    assertThat(knot.query(API, "CNAME")).containsExactly("120 new.example.net.");
  }

  private DNSRecord create(TestSeed seed, String change) {
    prepare(seed);
    seed.start(controller());
    return changed(seed, change);
  }

  private DNSRecord changed(Gardenlet shoot, String change) {
    DNSRecord record = shoot.create(kind(), spec(), Annotations.OPERATION_WAIT_FOR_STATE);
    shoot.requestReconcile(record, change);
    return record;
  }

  @Override
  protected Class<DNSRecord> kind() {
    return DNSRecord.class;
  }

  @Override
  protected Controller controller() {
    return DnsProvider.controller();
  }

  @Override
  protected String spec() {
    return "{type: rfc2136, name: " + API + ", recordType: A, values: [192.0.2.1]}";
  }

  @Override
  protected String bystanderSpec() {
    names.put(List.copyOf(names.keySet()).get(names.size() - 1), OTHER_API);
    return spec().replace(API, OTHER_API);
  }

  @Override
  protected void prepare(TestSeed seed) {
    names.put(seed.namespace(), API);
    seed.setCredentials(knot.credentials());
  }

  @Override
  protected Set<String> cloudResources(String namespace) throws IOException {
    return names.containsKey(namespace)
        ? Set.copyOf(knot.query(names.get(namespace), "A"))
        : Set.of();
  }
}

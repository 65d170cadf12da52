package dev.trowel.examples.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.core.model.LastError;
import dev.trowel.core.model.OperationType;
import dev.trowel.examples.aws.AwsProxy.Answer;
import dev.trowel.kinds.BackupBucket;
import dev.trowel.kinds.DNSRecord;
import dev.trowel.testkit.FakeContext;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;

@Tag("slow")
class RecordsAndBackupsTest {
  private static final String BALANCER = "a1.elb.eu-west-1.amazonaws.com";

  private final String namespace = Samples.newNamespace();
  private final String domain = namespace + ".example.org";
  @AutoClose private final AwsProxy proxy = new AwsProxy();
  private final RecordActuator records = new RecordActuator(proxy.aws());

  @Test
  void aRecordGoesToItsNearestZoneAndIsDeletedAsAwsListsIt() throws Exception {
    String outer = Moto.createZone(domain);
    String inner = Moto.createZone("ingress." + domain);
    FakeContext<DNSRecord> call = record("*.ingress." + domain, "A", "192.0.2.1");
    assertThat(call.run(records::reconcile).status().zone()).isEqualTo(inner);
    assertThat(Moto.records(outer)).isEmpty();

    call.patch("spec: {values: [192.0.2.9], ttl: 5}");
    proxy.on(
        ".*rrset.*",
        (request, simulator) ->
            request.isWrite()
                ? new Answer(200, "<ChangeResourceRecordSetsResponse/>")
                : simulator.call().replacing("\\*", "\\\\052"));
    call.run(records::delete);

    assertThat(proxy.calls())
        .filteredOn(AwsProxy.Call::isWrite)
        .singleElement()
        .extracting(AwsProxy.Call::body)
        .asString()
        .contains("DELETE", "\\052.ingress", "192.0.2.1", ">120<");
  }

  @Test
  void aLoadBalancerGetsAnAliasAndEachMoveReplacesWhatTheFormerSeedWrote() throws Exception {
    String zone = Moto.createZone(domain);
    String name = "api." + domain;
    record("x." + name, "TXT", "'say \"hi\"'").run(records::reconcile);
    String text = "x.%s. TXT [\"say \\042hi\\042\"]".formatted(name);
    String classic = "b.eu-west-1.elb.amazonaws.com";
    List<List<String>> moves =
        List.of(
            List.of("CNAME", BALANCER, "A Z2IFOLAFXWLO4F/" + BALANCER),
            List.of("CNAME", classic, "A Z32O12XQLNTSW2/" + classic),
            List.of("A", "192.0.2.1", "A [192.0.2.1]"),
            List.of("CNAME", "lb.example.com", "CNAME [lb.example.com]"),
            List.of("A", "192.0.2.2", "A [192.0.2.2]"),
            List.of("CNAME", "lb.example.com", "CNAME [lb.example.com]"),
            List.of("CNAME", BALANCER, "A Z2IFOLAFXWLO4F/" + BALANCER));

    for (List<String> move : moves) {
      proxy.heal();
      record(name, move.get(0), move.get(1)).run(records::reconcile);
      assertThat(Moto.records(zone)).containsExactlyInAnyOrder(text, name + ". " + move.get(2));
      assertThat(proxy.writes()).hasSize(1);
    }

    record(name, "CNAME", classic).run(records::delete);
    assertThat(Moto.records(zone)).containsExactly(text);
  }

  @Test
  void aDualStackRecordHasTwoAliasesAndCostsOneReadWhileItIsRight() throws Exception {
    String zone = Moto.createZone(domain);
    FakeContext<DNSRecord> call =
        record("api." + domain, "CNAME", BALANCER)
            .patch("metadata: {annotations: {dns.gardener.cloud/ip-stack: dual-stack}}");
    call.run(records::reconcile);
    assertThat(Moto.records(zone))
        .map(it -> it.replaceAll("\\S+ (\\w+) .*", "$1"))
        .containsExactlyInAnyOrder("A", "AAAA");

    // Route 53 adds a dot to the target.
    proxy.on(
        "GET.*",
        (request, simulator) -> simulator.call().replacing("com</DNSName>", "com.</DNSName>"));
    call.run(records::reconcile);
    assertThat(proxy.calls()).hasSize(1);

    proxy.heal();
    call.patch("metadata: {annotations: null}").run(records::reconcile);
    assertThat(Moto.records(zone)).singleElement().asString().contains(" A ");
  }

  @Test
  @WithSeed
  void throttlingByRoute53GetsNoCodeThatWouldFailTheShoot(TestSeed seed) {
    Moto.createZone(domain);
    Samples.prepare(seed);
    proxy.on(
        ".*",
        (request, simulator) ->
            new Answer(
                400,
                "<ErrorResponse><Error><Code>Throttling</Code><Message>Rate"
                    + " exceeded</Message></Error></ErrorResponse>"));
    seed.start(AwsProvider.dnsRecords(proxy.aws()));

    DNSRecord record =
        seed.create(DNSRecord.class, Samples.record("api." + domain, "A", "192.0.2.1"));

    LastError error = seed.awaitError(record);
    assertThat(error.description()).contains("Throttling");
    assertThat(error.codes()).isEmpty();
    proxy.heal();
    seed.awaitSucceeded(record, OperationType.CREATE);
  }

  @Test
  void immutableBackupsAreLeftToExpireAndHoldNothingUp() throws Exception {
    String locking =
        "{region: eu-west-1, providerConfig: {immutability: {retentionType: bucket,"
            + " retentionPeriod: 48h, mode: compliance}}}";
    Samples.call(BackupBucket.class, namespace, locking)
        .patch("metadata: {name: immutable}")
        .run(new BucketActuator(proxy.aws())::reconcile);
    List<String> keys = List.of("a/1", "a/2", "b/1");
    for (String key : keys) {
      Moto.S3
          .get()
          .putObject(
              r ->
                  r.bucket("immutable")
                      .key(key)
                      .objectLockMode("COMPLIANCE")
                      .objectLockRetainUntilDate(Instant.parse("2099-01-01T00:00:00Z")),
              RequestBody.fromString("backup"));
    }

    try (Session session = proxy.aws().signIn(record("", "A", ""), Moto.REGION)) {
      Backups.deleteAll(session.s3(), "immutable", "a/");
      Backups.deleteAll(session.s3(), "immutable", "a/");
    }

    assertThat(keys)
        .filteredOn(
            key ->
                Moto.S3
                    .get()
                    .getObjectTagging(r -> r.bucket("immutable").key(key))
                    .toString()
                    .contains("gc-marked-for-deletion"))
        .containsExactly("a/1", "a/2");
    assertThat(Moto.S3.get().getBucketLifecycleConfiguration(r -> r.bucket("immutable")).rules())
        .map(rule -> rule.id())
        .containsExactly(
            "abort-incomplete-uploads", "GC-forTaggedObjects", "GC-delete-markers-objects");
  }

  @Test
  void aBucketOfThatNameInAnotherRegionBlocksNoDeletion() throws Exception {
    proxy.on(
        ".*",
        (request, simulator) ->
            new Answer(301, "<Error><Code>PermanentRedirect</Code><Message>no</Message></Error>"));

    Samples.call(BackupBucket.class, namespace, "region: eu-west-1")
        .run(new BucketActuator(proxy.aws())::delete);

    assertThat(proxy.calls()).hasSize(2);
  }

  @Test
  void aNameWithoutAZoneIsRefusedAndCanBeDeleted() throws Exception {
    FakeContext<DNSRecord> call = record("api." + domain, "A", "192.0.2.1");
    assertThatThrownBy(() -> call.run(records::reconcile))
        .hasMessageContainingAll("spec.name", "no hosted zone");
    call.run(records::delete);
    call.patch("spec: {zone: ZGONE}").run(records::delete);
    assertThat(proxy.writes()).isEmpty();
  }

  @Test
  void aBucketIsLockedAndUnlockedAsItsConfigSays() throws Exception {
    FakeContext<BackupBucket> call =
        Samples.call(
                BackupBucket.class,
                namespace,
                "{region: eu-west-1, providerConfig: {immutability: {retentionType: bucket,"
                    + " retentionPeriod: 48h, mode: compliance}}}")
            .patch("metadata: {name: locked}");
    BucketActuator buckets = new BucketActuator(proxy.aws());
    call.run(buckets::reconcile);
    assertThat(Moto.S3.get().getObjectLockConfiguration(r -> r.bucket("locked")).toString())
        .contains("COMPLIANCE", "Days=2");

    proxy.on("PUT.*object-lock.*", (request, simulator) -> new Answer(200, ""));
    call.patch("spec: {providerConfig: null}").run(buckets::reconcile);
    assertThat(proxy.calls())
        .last()
        .extracting(AwsProxy.Call::body)
        .asString()
        .contains("ObjectLockEnabled")
        .doesNotContain("Rule");
  }

  @Test
  void backupsAreDeletedPageByPageAndARefusedOneIsReported() {
    Moto.S3.get().createBucket(r -> r.bucket("paged"));
    List.of("a/1", "a/2", "ab/1").forEach(key -> Moto.store("paged", key));
    try (Session session = proxy.aws().signIn(record("", "A", ""), Moto.REGION)) {
      proxy.on(
          "POST.*",
          (request, simulator) ->
              new Answer(
                  200,
                  "<DeleteResult><Error><Key>a/1</Key><Code>AccessDenied</Code><Message>locked</Message></Error></DeleteResult>"));
      assertThatThrownBy(() -> Backups.deleteAll(session.s3(), "paged", "a/"))
          .hasMessageContainingAll("a/1", "paged", "AccessDenied");

      proxy.on(
          "GET.*",
          (request, simulator) ->
              proxy.calls().size() > 1
                  ? simulator.call()
                  : new Answer(
                      200,
                      "<ListVersionsResult><IsTruncated>true</IsTruncated><NextKeyMarker>a/1</NextKeyMarker><Version><Key>a/1</Key><VersionId>null</VersionId></Version></ListVersionsResult>"));
      Backups.deleteAll(session.s3(), "paged", "a/");
    }
    assertThat(Moto.objects("paged", "")).containsExactly("ab/1");
  }

  private FakeContext<DNSRecord> record(String name, String type, String values) {
    return Samples.call(DNSRecord.class, namespace, Samples.record(name, type, values));
  }
}

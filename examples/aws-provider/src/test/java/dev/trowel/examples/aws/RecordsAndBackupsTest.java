package dev.trowel.examples.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.examples.aws.AwsProxy.Answer;
import dev.trowel.kinds.BackupBucket;
import dev.trowel.kinds.DNSRecord;
import dev.trowel.testkit.FakeContext;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.route53.model.Change;
import software.amazon.awssdk.services.route53.model.ResourceRecordSet;

@Tag("slow")
class RecordsAndBackupsTest {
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
  void aCnameReplacesTheAliasOfProviderAwsAndNothingElse() throws Exception {
    String zone = Moto.createZone(domain);
    String balancer = "a1.elb.eu-west-1.amazonaws.com";
    ResourceRecordSet alias =
        ResourceRecordSet.builder()
            .name("api." + domain)
            .type("A")
            .aliasTarget(
                target ->
                    target.dnsName(balancer + ".").hostedZoneId("Z1").evaluateTargetHealth(true))
            .build();
    Moto.DNS
        .get()
        .changeResourceRecordSets(
            r ->
                r.hostedZoneId(zone)
                    .changeBatch(
                        batch ->
                            batch.changes(
                                Change.builder()
                                    .action("CREATE")
                                    .resourceRecordSet(alias)
                                    .build())));
    record("x.api." + domain, "TXT", "'say \"hi\"'").run(records::reconcile);

    record("api." + domain, "CNAME", balancer).run(records::reconcile);

    assertThat(Moto.records(zone))
        .containsExactlyInAnyOrder(
            "api.%s. CNAME [%s]".formatted(domain, balancer),
            "x.api.%s. TXT [\"say \\042hi\\042\"]".formatted(domain));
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

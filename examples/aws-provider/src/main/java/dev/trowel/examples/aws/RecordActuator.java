package dev.trowel.examples.aws;

import static java.util.Comparator.comparing;

import com.google.common.base.Strings;
import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.FieldError;
import dev.trowel.core.SecretData;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.network.DnsZones;
import dev.trowel.kinds.DNSRecord;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.route53.model.Change;
import software.amazon.awssdk.services.route53.model.ChangeAction;
import software.amazon.awssdk.services.route53.model.HostedZone;
import software.amazon.awssdk.services.route53.model.ResourceRecordSet;

/** DNS records in Route 53. */
record RecordActuator(Aws aws) implements Actuator<DNSRecord> {
  @Override
  public void reconcile(DNSRecord record, Context context) {
    try (Session session = signIn(record, context)) {
      FieldError noZone =
          FieldError.invalid(
              "spec.name", record.spec().name(), "has no hosted zone in the account");
      String zone = zoneOf(record, session).orElseThrow(() -> VpcNetwork.problem(noZone));
      context.set(DNSRecord.ZONE, zone);
      change(session, zone, changes(record, present(record, zone, session).toList()));
    }
  }

  @Override
  public void delete(DNSRecord record, Context context) {
    try (Session session = signIn(record, context)) {
      zoneOf(record, session)
          .ifPresent(
              zone -> AwsErrors.ran(() -> remove(record, zone, session), "NoSuchHostedZone"));
    }
  }

  /** A record that stays would point to an address that someone else may get. */
  @Override
  public void forceDelete(DNSRecord record, Context context) {
    try {
      delete(record, context);
    } catch (SdkException | ExtensionException e) {
      context.warning(
          "RecordLeft", "the record " + record.spec().name() + " stays: " + e.getMessage());
    }
  }

  private static void remove(DNSRecord record, String zone, Session session) {
    Stream<ResourceRecordSet> own =
        present(record, zone, session).filter(set -> RecordSets.belongsTo(record, set));
    change(session, zone, own.map(set -> change(ChangeAction.DELETE, set)).toList());
  }

  /** One batch, so that the name always resolves. It is empty if all is as it should be. */
  private static List<Change> changes(DNSRecord record, List<ResourceRecordSet> present) {
    List<ResourceRecordSet> wanted = RecordSets.of(record);
    List<List<Object>> meanings = present.stream().map(RecordSets::meaning).toList();
    return Stream.concat(
            present.stream()
                .filter(set -> RecordSets.isReplacedBy(record, set))
                .filter(set -> wanted.stream().noneMatch(it -> it.type() == set.type()))
                .map(set -> change(ChangeAction.DELETE, set)),
            wanted.stream()
                .filter(set -> !meanings.contains(RecordSets.meaning(set)))
                .map(set -> change(ChangeAction.UPSERT, set)))
        .toList();
  }

  /** The sets with the record's name, except those with a routing policy. */
  private static Stream<ResourceRecordSet> present(DNSRecord record, String zone, Session session) {
    String name = RecordSets.plain(record.spec().name());
    return session
        .route53()
        .listResourceRecordSetsPaginator(
            r -> r.hostedZoneId(zone).startRecordName(name).maxItems("20"))
        .resourceRecordSets()
        .stream()
        .takeWhile(set -> RecordSets.plain(set.name()).equals(name))
        .filter(set -> set.setIdentifier() == null);
  }

  private static Optional<String> zoneOf(DNSRecord record, Session session) {
    return firstOf(record.spec().zone(), record.status().zone())
        .or(
            () ->
                DnsZones.find(record.spec().name(), zones(session), HostedZone::name)
                    .map(HostedZone::id))
        .map(id -> id.replaceFirst("^/hostedzone/", ""));
  }

  /** The public ones come first. */
  private static List<HostedZone> zones(Session session) {
    return session.route53().listHostedZonesPaginator().hostedZones().stream()
        .sorted(
            comparing(it -> it.config() != null && Boolean.TRUE.equals(it.config().privateZone())))
        .toList();
  }

  private Session signIn(DNSRecord record, Context context) {
    SecretData secret = context.secret();
    String region =
        firstOf(record.spec().region())
            .or(
                () ->
                    Stream.of("region", "AWS_REGION")
                        .filter(secret.keys()::contains)
                        .map(key -> secret.text(key).strip())
                        .findFirst())
            .orElse("us-west-2");
    return new Session(aws, context, Logins.withDnsKeys(secret), region);
  }

  private static Optional<String> firstOf(@Nullable String... values) {
    return Stream.of(values)
        .map(Strings::nullToEmpty)
        .filter(value -> !value.isEmpty())
        .findFirst();
  }

  private static Change change(ChangeAction action, ResourceRecordSet set) {
    return Change.builder().action(action).resourceRecordSet(set).build();
  }

  private static void change(Session session, String zone, List<Change> changes) {
    if (!changes.isEmpty()) {
      session
          .route53()
          .changeResourceRecordSets(
              r -> r.hostedZoneId(zone).changeBatch(batch -> batch.changes(changes)));
    }
  }
}

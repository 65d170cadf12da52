package dev.trowel.examples.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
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
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.route53.model.Change;
import software.amazon.awssdk.services.route53.model.ChangeAction;
import software.amazon.awssdk.services.route53.model.HostedZone;
import software.amazon.awssdk.services.route53.model.ResourceRecord;
import software.amazon.awssdk.services.route53.model.ResourceRecordSet;

/** DNS records in Route 53. */
record RecordActuator(Aws aws) implements Actuator<DNSRecord> {
  @Override
  public void reconcile(DNSRecord record, Context context) {
    try (Session session = signIn(record, context)) {
      String zone =
          zoneOf(record, session)
              .orElseThrow(
                  () ->
                      VpcNetwork.problem(
                          FieldError.invalid(
                              "spec.name",
                              record.spec().name(),
                              "the account has no hosted zone for it")));
      context.set(DNSRecord.ZONE, zone);
      ResourceRecordSet wanted =
          ResourceRecordSet.builder()
              .name(record.spec().name())
              .type(record.spec().recordType())
              .ttl(record.ttl().toSeconds())
              .resourceRecords(
                  record.spec().values().stream()
                      .map(
                          value ->
                              ResourceRecord.builder()
                                  .value(
                                      record.spec().recordType().equals("TXT")
                                          ? quoted(value)
                                          : value)
                                  .build())
                      .toList())
              .build();
      Stream<ResourceRecordSet> inTheWay =
          present(record, zone, session)
              .filter(set -> !set.typeAsString().equals(record.spec().recordType()));
      change(
          session,
          zone,
          Stream.concat(
                  inTheWay.map(set -> change(ChangeAction.DELETE, set)),
                  Stream.of(change(ChangeAction.UPSERT, wanted)))
              .toList());
    }
  }

  @Override
  public void delete(DNSRecord record, Context context) {
    try (Session session = signIn(record, context)) {
      zoneOf(record, session)
          .ifPresent(
              zone ->
                  AwsErrors.ran(
                      () ->
                          change(
                              session,
                              zone,
                              present(record, zone, session)
                                  .map(set -> change(ChangeAction.DELETE, set))
                                  .toList()),
                      "NoSuchHostedZone"));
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

  /** A text as Route 53 takes it: strings of up to 255 bytes, with octal escapes. */
  static String quoted(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    byte[] bytes = text.getBytes(UTF_8);
    for (int i = 0; i < bytes.length; i++) {
      quoted.append(i > 0 && i % 255 == 0 ? "\" \"" : "");
      boolean plain = bytes[i] >= ' ' && bytes[i] <= '~' && bytes[i] != '"' && bytes[i] != '\\';
      quoted.append(plain ? Character.toString(bytes[i]) : "\\%03o".formatted(bytes[i] & 0xff));
    }
    return quoted.append('"').toString();
  }

  /** The record's set, and the aliases that provider-aws writes for a CNAME to a load balancer. */
  private static Stream<ResourceRecordSet> present(DNSRecord record, String zone, Session session) {
    String name = plain(record.spec().name());
    return session
        .route53()
        .listResourceRecordSetsPaginator(
            r -> r.hostedZoneId(zone).startRecordName(name).maxItems("20"))
        .resourceRecordSets()
        .stream()
        .takeWhile(set -> plain(set.name()).equals(name))
        .filter(set -> set.setIdentifier() == null)
        .filter(
            set ->
                set.typeAsString().equals(record.spec().recordType())
                    || (record.spec().recordType().equals("CNAME") && isAliasOf(set, record)));
  }

  private static boolean isAliasOf(ResourceRecordSet set, DNSRecord record) {
    return set.aliasTarget() != null
        && record.spec().values().stream()
            .map(RecordActuator::plain)
            .anyMatch(plain(set.aliasTarget().dnsName())::equals);
  }

  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replace("\\052", "*").replaceFirst("\\.$", "");
  }

  private static Optional<String> zoneOf(DNSRecord record, Session session) {
    return firstOf(record.spec().zone(), record.status().zone())
        .or(
            () ->
                DnsZones.find(
                        record.spec().name(),
                        session.route53().listHostedZonesPaginator().hostedZones().stream()
                            .sorted(
                                comparing(
                                    zone ->
                                        zone.config() != null
                                            && Boolean.TRUE.equals(zone.config().privateZone())))
                            .toList(),
                        HostedZone::name)
                    .map(HostedZone::id))
        .map(id -> id.replaceFirst("^/hostedzone/", ""));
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
    return new Session(aws, context, secret, region);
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

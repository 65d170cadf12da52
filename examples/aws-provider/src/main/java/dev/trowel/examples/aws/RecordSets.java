package dev.trowel.examples.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.Json;
import dev.trowel.kinds.DNSRecord;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.services.route53.model.AliasTarget;
import software.amazon.awssdk.services.route53.model.ResourceRecord;
import software.amazon.awssdk.services.route53.model.ResourceRecordSet;

/** What a DNSRecord is in Route 53. Pure. */
final class RecordSets {
  /** The hosted zones of AWS's load balancers and other alias targets, by their domains. */
  private static final JsonNode ALIAS_ZONES =
      Json.read(AwsProvider.resource("alias-zones.json"), JsonNode.class);

  private static final Set<String> ADDRESSES = Set.of("A", "AAAA", "CNAME");

  private RecordSets() {}

  /** A CNAME to a load balancer becomes an alias for each of its IP families. */
  static List<ResourceRecordSet> of(DNSRecord record) {
    String type = record.spec().recordType();
    ResourceRecordSet.Builder set = ResourceRecordSet.builder().name(record.spec().name());
    Optional<AliasTarget> alias =
        record.spec().values().stream().findFirst().flatMap(RecordSets::aliasTo);
    if (type.equals("CNAME") && alias.isPresent()) {
      List<String> types =
          switch (record.annotations().getOrDefault("dns.gardener.cloud/ip-stack", "")) {
            case "ipv6" -> List.of("AAAA");
            case "dual-stack" -> List.of("A", "AAAA");
            default -> List.of("A");
          };
      return types.stream().map(each -> set.type(each).aliasTarget(alias.get()).build()).toList();
    }
    List<ResourceRecord> values =
        record.spec().values().stream()
            .map(it -> ResourceRecord.builder().value(type.equals("TXT") ? quoted(it) : it).build())
            .toList();
    return List.of(set.type(type).ttl(record.ttl().toSeconds()).resourceRecords(values).build());
  }

  /** Whether a set with the record's name is one of the record's forms. */
  static boolean belongsTo(DNSRecord record, ResourceRecordSet set) {
    String type = record.spec().recordType();
    return type.equals(set.typeAsString())
        || (type.equals("CNAME")
            && set.aliasTarget() != null
            && ADDRESSES.contains(set.typeAsString()));
  }

  /** Whether a set with the record's name may point to the shoot's former seed. */
  static boolean isReplacedBy(DNSRecord record, ResourceRecordSet set) {
    List<String> types = List.of(record.spec().recordType(), set.typeAsString());
    return ADDRESSES.containsAll(types) && (types.contains("CNAME") || set.aliasTarget() != null);
  }

  /** What matters of a set, however Route 53 spells its names. */
  static List<Object> meaning(ResourceRecordSet set) {
    AliasTarget alias = set.aliasTarget();
    return alias == null
        ? List.of(set.typeAsString(), String.valueOf(set.ttl()), Set.copyOf(set.resourceRecords()))
        : List.of(set.typeAsString(), alias.copy(it -> it.dnsName(plain(alias.dnsName()))));
  }

  static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replace("\\052", "*").replaceFirst("\\.$", "");
  }

  /** A text as Route 53 takes it: strings of up to 255 bytes. One in quotes has that form. */
  static String quoted(String text) {
    if (text.length() > 1 && text.startsWith("\"") && text.endsWith("\"")) {
      return text;
    }
    StringBuilder quoted = new StringBuilder("\"");
    byte[] bytes = text.getBytes(UTF_8);
    for (int i = 0; i < bytes.length; i++) {
      quoted.append(i > 0 && i % 255 == 0 ? "\" \"" : "");
      boolean plain = bytes[i] >= ' ' && bytes[i] <= '~' && bytes[i] != '"' && bytes[i] != '\\';
      quoted.append(plain ? Character.toString(bytes[i]) : "\\%03o".formatted(bytes[i] & 0xff));
    }
    return quoted.append('"').toString();
  }

  private static Optional<AliasTarget> aliasTo(String host) {
    AliasTarget.Builder target = AliasTarget.builder().dnsName(host).evaluateTargetHealth(true);
    return ALIAS_ZONES
        .propertyStream()
        .filter(zone -> host.endsWith("." + zone.getKey()))
        .findFirst()
        .map(zone -> target.hostedZoneId(zone.getValue().asText()).build());
  }
}

package dev.trowel.examples.dns;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Bytes;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.kinds.DNSRecord;
import java.util.List;
import java.util.Locale;
import org.xbill.DNS.AAAARecord;
import org.xbill.DNS.ARecord;
import org.xbill.DNS.CNAMERecord;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.TXTRecord;
import org.xbill.DNS.TextParseException;
import org.xbill.DNS.Type;

/** All records of one name and type. Values are never read as the text of a zone file. */
record RecordSet(Name name, int type, List<Record> records) {
  static final List<String> TYPES = List.of("A", "AAAA", "CNAME", "TXT");

  /** Raises a configuration problem that names the field. */
  static RecordSet of(DNSRecord record) {
    DNSRecord.Spec spec = record.spec();
    long ttl = record.ttl().toSeconds();
    String field = "recordType";
    try {
      checkArgument(TYPES.contains(spec.recordType()), "must be one of %s", TYPES);
      field = "name";
      RecordSet set = empty(spec.name(), spec.recordType());
      field = "ttl";
      checkArgument(ttl >= 0 && ttl <= Integer.MAX_VALUE, "must be 0 to %s", Integer.MAX_VALUE);
      field = "values";
      checkArgument(!spec.values().isEmpty(), "Required value");
      checkArgument(set.type != Type.CNAME || spec.values().size() == 1, "a CNAME has one value");
      return new RecordSet(
          set.name, set.type, spec.values().stream().map(value -> set.record(ttl, value)).toList());
    } catch (IllegalArgumentException e) {
      throw new ExtensionException(record + ": spec." + field, e, ErrorCode.CONFIGURATION_PROBLEM);
    }
  }

  static RecordSet empty(String name, String type) {
    return new RecordSet(parse(name), Type.value(type), List.of());
  }

  static Name parse(String name) {
    checkArgument(name.matches("(\\*\\.)?[\\w.-]+"), "must be a domain name");
    try {
      return Name.fromString(name, Name.root);
    } catch (TextParseException e) {
      throw new IllegalArgumentException(
          "must be a domain name, with labels of 1 to 63 characters");
    }
  }

  private Record record(long ttl, String value) {
    return switch (type) {
      case Type.A -> new ARecord(name, DClass.IN, ttl, InetAddresses.forString(value));
      case Type.AAAA -> new AAAARecord(name, DClass.IN, ttl, InetAddresses.forString(value));
      case Type.CNAME -> new CNAMERecord(name, DClass.IN, ttl, parse(value));
      default -> new TXTRecord(name, DClass.IN, ttl, pieces(value));
    };
  }

  /** A text is sent in pieces of 255 bytes. dnsjava reads escapes in each, so every byte is one. */
  private static List<String> pieces(String text) {
    return text.isEmpty()
        ? List.of("")
        : Lists.partition(Bytes.asList(text.getBytes(UTF_8)), 255).stream()
            .map(
                piece ->
                    piece.stream()
                        .map(each -> String.format(Locale.ROOT, "\\%03d", Byte.toUnsignedInt(each)))
                        .collect(joining()))
            .toList();
  }
}

package dev.trowel.examples.dns;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.kinds.DNSRecord;
import java.io.IOException;
import java.util.Optional;

/** Makes the set of records with one name and type match a DNSRecord. */
final class DnsActuator implements Actuator<DNSRecord> {
  /** The set that was last written. It is saved first, so that a change of name orphans nothing. */
  record Written(String name, String recordType) {}

  @Override
  public void reconcile(DNSRecord record, Context context) throws IOException {
    Zone zone = Zone.of(context.secret());
    RecordSet wanted = RecordSet.of(record);
    if (!zone.holds(wanted)) {
      throw new ExtensionException(
          "%s: spec.name: \"%s\" is outside the zone that its Secret names in data.Zone"
              .formatted(record, record.spec().name()),
          ErrorCode.CONFIGURATION_PROBLEM);
    }
    Written next = new Written(record.spec().name(), record.spec().recordType());
    Optional<Written> last = context.state(Written.class).filter(written -> !written.equals(next));
    if (last.isPresent()) {
      remove(zone, last.get());
    }
    context.saveState(next);
    zone.replace(wanted);
    context.set(DNSRecord.ZONE, zone.name().toString(true));
  }

  /**
   * Without a state nothing was ever written, unless that was before a move or by another provider.
   */
  @Override
  public void delete(DNSRecord record, Context context) throws IOException {
    Optional<Written> last =
        context
            .state(Written.class)
            .or(
                () ->
                    Optional.ofNullable(record.status().zone())
                        .map(
                            zone -> new Written(record.spec().name(), record.spec().recordType())));
    if (last.isPresent()) {
      remove(Zone.of(context.secret()), last.get());
    }
  }

  private static void remove(Zone zone, Written written) throws IOException {
    RecordSet none = RecordSet.empty(written.name(), written.recordType());
    if (zone.holds(none)) {
      zone.replace(none);
    }
  }
}

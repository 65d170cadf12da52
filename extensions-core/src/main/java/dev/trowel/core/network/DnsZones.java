package dev.trowel.core.network;

import com.google.common.base.Ascii;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Finds the zone that a DNS name belongs to. */
public final class DnsZones {
  private DnsZones() {}

  /**
   * The zone with the longest domain that is the name or one of its parents; of several, the first.
   * Case and a final dot do not count.
   */
  public static <Z> Optional<Z> find(
      String name, List<Z> zones, Function<? super Z, String> domainOf) {
    String wanted = dotted(name);
    return zones.stream()
        .filter(zone -> wanted.endsWith(dotted(domainOf.apply(zone))))
        .max(Comparator.comparingInt(zone -> dotted(domainOf.apply(zone)).length()));
  }

  /** With a dot at both ends, so that only whole labels match. */
  private static String dotted(String name) {
    return "." + Ascii.toLowerCase(name) + (name.endsWith(".") ? "" : ".");
  }
}

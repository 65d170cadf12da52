package dev.trowel.examples.local;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Maps;
import dev.trowel.core.FieldError;
import dev.trowel.core.network.Cidr;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The {@code providerConfig} that a shoot's owner writes.
 *
 * @param cidr the range of the network
 * @param zones the zones that get a subnet
 */
@Group(LocalProvider.GROUP)
@Version("v1alpha1")
record InfrastructureConfig(String cidr, List<String> zones) {
  /** A network is always cut into eight, so that adding a zone moves no subnet. */
  private static final int SUBNET_BITS = 3;

  private static final int LONGEST_PREFIX = 25;

  List<FieldError> findings() {
    List<FieldError> findings = new ArrayList<>();
    try {
      checkArgument(Cidr.parse(cidr).isIpv4(), "must be an IPv4 range");
      checkArgument(
          Cidr.parse(cidr).prefixLength() <= LONGEST_PREFIX,
          "is too small to hold subnets; use /%s or a larger network",
          LONGEST_PREFIX);
    } catch (IllegalArgumentException e) {
      findings.add(
          FieldError.invalid("spec.providerConfig.cidr", cidr, String.valueOf(e.getMessage())));
    }
    if (zones.isEmpty()) {
      findings.add(FieldError.required("spec.providerConfig.zones", "name at least one zone"));
    }
    if (zones.size() > 1 << SUBNET_BITS) {
      findings.add(FieldError.tooMany("spec.providerConfig.zones", zones.size(), 1 << SUBNET_BITS));
      return findings;
    }
    for (int i = 0; i < zones.size(); i++) {
      String field = "spec.providerConfig.zones[" + i + "]";
      if (!DirectoryCloud.isName(zones.get(i))) {
        findings.add(
            FieldError.invalid(
                field, zones.get(i), "must be 1 to 63 lower-case letters, digits and dashes"));
      } else if (zones.indexOf(zones.get(i)) < i) {
        findings.add(FieldError.duplicate(field, zones.get(i)));
      }
    }
    return findings;
  }

  /**
   * The range of each zone. A zone that has one keeps it, and a new zone gets the lowest that is
   * free.
   */
  Map<String, String> subnets(Map<String, String> existing) {
    Map<String, String> kept = Maps.filterKeys(existing, zones::contains);
    Iterator<String> free =
        Cidr.parse(cidr).split(SUBNET_BITS).stream()
            .map(Cidr::toString)
            .filter(range -> !kept.containsValue(range))
            .iterator();
    Map<String, String> subnets = new LinkedHashMap<>();
    zones.forEach(zone -> subnets.put(zone, kept.containsKey(zone) ? kept.get(zone) : free.next()));
    return subnets;
  }
}

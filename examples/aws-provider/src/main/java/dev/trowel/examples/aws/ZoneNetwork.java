package dev.trowel.examples.aws;

import dev.trowel.core.FieldError;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.examples.aws.InfrastructureConfig.Zone;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.ec2.model.Address;
import software.amazon.awssdk.services.ec2.model.CreateSubnetRequest;
import software.amazon.awssdk.services.ec2.model.NatGateway;
import software.amazon.awssdk.services.ec2.model.Subnet;

/**
 * The subnets of a zone, its NAT gateway and their routes.
 *
 * @param number ends the names of its resources, as in {@code -nodes-z0}
 */
record ZoneNetwork(Owned owned, InfrastructureState state, Zone zone, int number) {
  private static final Pattern NUMBERED = Pattern.compile(".*-z(\\d{1,3})");

  static final String TABLE = "ZoneRouteTable";

  /**
   * The number of each zone: that of its subnets, or else the lowest free one. Pure.
   *
   * @throws ExtensionException if the config has moved away from subnets that exist
   */
  static Map<String, Integer> numbers(
      String shoot, InfrastructureConfig.Networks config, List<Subnet> subnets) {
    Map<String, Integer> numbers = new HashMap<>();
    for (Subnet subnet : subnets) {
      String name = Ec2Kind.SUBNET.nameOf(subnet);
      Matcher parts = NUMBERED.matcher(name);
      for (SubnetRole role : SubnetRole.values()) {
        if (parts.matches() && name.equals(role.nameIn(shoot, Integer.parseInt(parts.group(1))))) {
          requireWanted(subnet, role, config);
          numbers.put(subnet.availabilityZone(), Integer.valueOf(parts.group(1)));
        }
      }
    }
    for (Zone zone : config.zones()) {
      numbers.putIfAbsent(
          zone.name(),
          IntStream.iterate(0, n -> n + 1)
              .filter(n -> !numbers.containsValue(n))
              .findFirst()
              .orElseThrow());
    }
    return numbers;
  }

  private static void requireWanted(
      Subnet subnet, SubnetRole role, InfrastructureConfig.Networks config) {
    if (config.vpc().id().filter(id -> !id.equals(subnet.vpcId())).isPresent()
        || config.zones().stream()
            .noneMatch(
                zone ->
                    zone.name().equals(subnet.availabilityZone())
                        && role.rangeIn(zone).equals(subnet.cidrBlock()))) {
      throw VpcNetwork.problem(
          FieldError.forbidden(
              "spec.providerConfig.networks",
              "zones can only be added; keep the VPC %s, and the zone %s with %s: %s"
                  .formatted(
                      subnet.vpcId(), subnet.availabilityZone(), role.field, subnet.cidrBlock())));
    }
  }

  /** Returns the range from which the zone's nodes reach the internet. */
  String ensure() throws InterruptedException {
    String workers = ensureSubnet(SubnetRole.WORKERS);
    String exposed = ensureSubnet(SubnetRole.PUBLIC);
    String internal = ensureSubnet(SubnetRole.INTERNAL);
    NatGateways gateways = new NatGateways(owned);
    String ownName = owned.shoot() + "-eip-natgw-z" + number;
    Optional<Address> users = zone.elasticIPAllocationID().map(gateways::usersAddress);
    Address address = users.orElseGet(() -> gateways.ownAddress(ownName));
    if (users.isEmpty()) {
      state.put(key("NATGatewayElasticIP"), address.allocationId());
    }
    NatGateway nat =
        gateways.ensure(owned.shoot() + "-natgw-z" + number, exposed, address.allocationId());
    state.put(key("NATGateway"), nat.natGatewayId());
    gateways.awaitAvailable(nat);

    Routes routes = new Routes(owned, state);
    routes.ensureTable(
        key(TABLE), owned.shoot() + "-private-" + zone.name(), null, nat.natGatewayId());
    String table = state.require(key(TABLE));
    routes.associate(
        Map.of(exposed, state.require(VpcNetwork.PUBLIC_TABLE), workers, table, internal, table));
    if (users.isPresent()) {
      for (Address former : owned.named(Ec2Kind.ADDRESS, ownName)) {
        if (!former.allocationId().equals(address.allocationId())) {
          gateways.release(former);
        }
      }
      state.data().remove(key("NATGatewayElasticIP"));
    }
    return address.publicIp() + "/32";
  }

  private String ensureSubnet(SubnetRole role) {
    String name = role.nameIn(owned.shoot(), number);
    CreateSubnetRequest request =
        CreateSubnetRequest.builder()
            .vpcId(state.require(InfrastructureState.VPC))
            .availabilityZone(zone.name())
            .cidrBlock(role.rangeIn(zone))
            .tagSpecifications(owned.tags(Ec2Kind.SUBNET, name, role.tags()))
            .build();
    Subnet subnet =
        owned
            .find(Ec2Kind.SUBNET, name)
            .orElseGet(() -> owned.ec2().createSubnet(request).subnet());
    state.put(key(role.key), subnet.subnetId());
    return subnet.subnetId();
  }

  private String key(String name) {
    return InfrastructureState.inZone(zone.name(), name);
  }
}

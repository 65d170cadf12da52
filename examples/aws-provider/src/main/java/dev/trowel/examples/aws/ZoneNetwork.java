package dev.trowel.examples.aws;

import static java.util.Objects.requireNonNullElse;

import dev.trowel.core.FieldError;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.examples.aws.InfrastructureConfig.Zone;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.Address;
import software.amazon.awssdk.services.ec2.model.AllocateAddressResponse;
import software.amazon.awssdk.services.ec2.model.DomainType;
import software.amazon.awssdk.services.ec2.model.NatGateway;
import software.amazon.awssdk.services.ec2.model.NatGatewayState;
import software.amazon.awssdk.services.ec2.model.Subnet;

/**
 * The subnets of a zone, its NAT gateway and their routes.
 *
 * @param number ends the names of its resources, as in {@code -nodes-z0}
 */
record ZoneNetwork(Owned owned, Zone zone, int number) {
  private static final Pattern NUMBERED = Pattern.compile(".*-z(\\d{1,3})");

  record Made(List<InfrastructureStatus.Subnet> subnets, String egressAddress) {}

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

  Made ensure(String vpc, String publicTable) throws InterruptedException {
    Ec2Client ec2 = owned.ec2();
    String workers = ensureSubnet(SubnetRole.WORKERS, vpc);
    String exposed = ensureSubnet(SubnetRole.PUBLIC, vpc);
    String internal = ensureSubnet(SubnetRole.INTERNAL, vpc);
    Address address =
        owned.findOrCreate(
            Ec2Kind.ADDRESS,
            owned.shoot() + "-eip-natgw-z" + number,
            tags -> {
              AllocateAddressResponse made =
                  ec2.allocateAddress(r -> r.domain(DomainType.VPC).tagSpecifications(tags));
              return Address.builder()
                  .allocationId(made.allocationId())
                  .publicIp(made.publicIp())
                  .build();
            });
    NatGateway nat =
        owned.findOrCreate(
            Ec2Kind.NAT_GATEWAY,
            owned.shoot() + "-natgw-z" + number,
            tags ->
                ec2.createNatGateway(
                        r ->
                            r.subnetId(exposed)
                                .allocationId(address.allocationId())
                                .tagSpecifications(tags))
                    .natGateway());
    if (nat.state() != NatGatewayState.AVAILABLE) {
      owned
          .session()
          .await(
              "the NAT gateway " + nat.natGatewayId() + " is still pending",
              () -> isAvailable(nat.natGatewayId()));
    }
    Routes routes = new Routes(owned);
    String privateTable =
        routes.ensureTable(
            owned.shoot() + "-private-" + zone.name(), vpc, null, nat.natGatewayId());
    routes.associate(Map.of(exposed, publicTable, workers, privateTable, internal, privateTable));
    return new Made(
        List.of(
            new InfrastructureStatus.Subnet(InfrastructureStatus.NODES, workers, zone.name()),
            new InfrastructureStatus.Subnet(InfrastructureStatus.PUBLIC, exposed, zone.name())),
        address.publicIp());
  }

  private String ensureSubnet(SubnetRole role, String vpc) {
    String name = role.nameIn(owned.shoot(), number);
    return owned
        .find(Ec2Kind.SUBNET, name)
        .orElseGet(
            () ->
                owned
                    .ec2()
                    .createSubnet(
                        r ->
                            r.vpcId(vpc)
                                .availabilityZone(zone.name())
                                .cidrBlock(role.rangeIn(zone))
                                .tagSpecifications(owned.tags(Ec2Kind.SUBNET, name, role.tags())))
                    .subnet())
        .subnetId();
  }

  /** After a failure, the next attempt makes another gateway. */
  private boolean isAvailable(String id) {
    List<NatGateway> found =
        owned.ec2().describeNatGateways(r -> r.natGatewayIds(id)).natGateways();
    for (NatGateway nat : found) {
      if (nat.state() != NatGatewayState.PENDING && nat.state() != NatGatewayState.AVAILABLE) {
        throw new ExtensionException(
            "the NAT gateway %s is %s: %s"
                .formatted(
                    id,
                    nat.stateAsString(),
                    requireNonNullElse(nat.failureMessage(), "somebody has deleted it")));
      }
    }
    return found.stream().anyMatch(nat -> nat.state() == NatGatewayState.AVAILABLE);
  }
}

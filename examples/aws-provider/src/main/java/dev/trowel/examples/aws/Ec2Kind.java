package dev.trowel.examples.aws;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.Address;
import software.amazon.awssdk.services.ec2.model.DhcpOptions;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.InstanceStateName;
import software.amazon.awssdk.services.ec2.model.InternetGateway;
import software.amazon.awssdk.services.ec2.model.KeyPairInfo;
import software.amazon.awssdk.services.ec2.model.NatGateway;
import software.amazon.awssdk.services.ec2.model.NatGatewayState;
import software.amazon.awssdk.services.ec2.model.ResourceType;
import software.amazon.awssdk.services.ec2.model.RouteTable;
import software.amazon.awssdk.services.ec2.model.SecurityGroup;
import software.amazon.awssdk.services.ec2.model.Subnet;
import software.amazon.awssdk.services.ec2.model.Tag;
import software.amazon.awssdk.services.ec2.model.Vpc;
import software.amazon.awssdk.services.ec2.model.VpcEndpoint;

/**
 * A kind of resource in EC2.
 *
 * @param list all pages of those that match a filter, and perhaps more
 */
record Ec2Kind<T>(
    ResourceType type,
    BiFunction<Ec2Client, Filter, Iterable<T>> list,
    Function<T, List<Tag>> tags) {
  static final Ec2Kind<Vpc> VPC =
      new Ec2Kind<>(
          ResourceType.VPC,
          (ec2, filter) -> ec2.describeVpcsPaginator(r -> r.filters(filter)).vpcs(),
          Vpc::tags);
  static final Ec2Kind<DhcpOptions> DHCP_OPTIONS =
      new Ec2Kind<>(
          ResourceType.DHCP_OPTIONS,
          (ec2, filter) -> ec2.describeDhcpOptionsPaginator(r -> r.filters(filter)).dhcpOptions(),
          DhcpOptions::tags);
  static final Ec2Kind<InternetGateway> INTERNET_GATEWAY =
      new Ec2Kind<>(
          ResourceType.INTERNET_GATEWAY,
          (ec2, filter) ->
              ec2.describeInternetGatewaysPaginator(r -> r.filters(filter)).internetGateways(),
          InternetGateway::tags);
  static final Ec2Kind<RouteTable> ROUTE_TABLE =
      new Ec2Kind<>(
          ResourceType.ROUTE_TABLE,
          (ec2, filter) -> ec2.describeRouteTablesPaginator(r -> r.filters(filter)).routeTables(),
          RouteTable::tags);
  static final Ec2Kind<Subnet> SUBNET =
      new Ec2Kind<>(
          ResourceType.SUBNET,
          (ec2, filter) -> ec2.describeSubnetsPaginator(r -> r.filters(filter)).subnets(),
          Subnet::tags);
  static final Ec2Kind<Address> ADDRESS =
      new Ec2Kind<>(
          ResourceType.ELASTIC_IP,
          (ec2, filter) -> ec2.describeAddresses(r -> r.filters(filter)).addresses(),
          Address::tags);
  static final Ec2Kind<SecurityGroup> SECURITY_GROUP =
      new Ec2Kind<>(
          ResourceType.SECURITY_GROUP,
          (ec2, filter) ->
              ec2.describeSecurityGroupsPaginator(r -> r.filters(filter)).securityGroups(),
          SecurityGroup::tags);
  static final Ec2Kind<KeyPairInfo> KEY_PAIR =
      new Ec2Kind<>(
          ResourceType.KEY_PAIR,
          (ec2, filter) ->
              ec2.describeKeyPairs(r -> r.filters(filter).includePublicKey(true)).keyPairs(),
          KeyPairInfo::tags);

  /** Without those that are gone or have failed, which AWS lists for another hour. */
  static final Ec2Kind<NatGateway> NAT_GATEWAY =
      new Ec2Kind<>(
          ResourceType.NATGATEWAY,
          (ec2, filter) ->
              ec2.describeNatGatewaysPaginator(r -> r.filter(filter)).natGateways().stream()
                  .filter(
                      nat ->
                          nat.state() != NatGatewayState.DELETED
                              && nat.state() != NatGatewayState.FAILED)
                  .toList(),
          NatGateway::tags);

  /** Without those that are gone. */
  static final Ec2Kind<VpcEndpoint> ENDPOINT =
      new Ec2Kind<>(
          ResourceType.VPC_ENDPOINT,
          (ec2, filter) ->
              ec2.describeVpcEndpointsPaginator(r -> r.filters(filter)).vpcEndpoints().stream()
                  .filter(endpoint -> !endpoint.stateAsString().equalsIgnoreCase("deleted"))
                  .toList(),
          VpcEndpoint::tags);

  /** Without those that are gone. */
  static final Ec2Kind<Instance> INSTANCE =
      new Ec2Kind<>(
          ResourceType.INSTANCE,
          (ec2, filter) ->
              ec2.describeInstancesPaginator(r -> r.filters(filter)).reservations().stream()
                  .flatMap(it -> it.instances().stream())
                  .filter(instance -> instance.state().name() != InstanceStateName.TERMINATED)
                  .toList(),
          Instance::tags);

  String nameOf(T resource) {
    return tags.apply(resource).stream()
        .filter(tag -> tag.key().equals("Name"))
        .map(Tag::value)
        .findFirst()
        .orElse("");
  }
}

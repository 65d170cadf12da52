package dev.trowel.examples.aws;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.Route;
import software.amazon.awssdk.services.ec2.model.RouteTable;
import software.amazon.awssdk.services.ec2.model.RouteTableAssociation;

/** Route tables. Only the default route is ours; those to pods are the route controller's. */
record Routes(Owned owned, InfrastructureState state) {
  static final String ANYWHERE = "0.0.0.0/0";

  /** Keeps a table that leads to an internet gateway or a NAT gateway, under a key of the state. */
  void ensureTable(String key, String name, @Nullable String gateway, @Nullable String nat) {
    Ec2Client ec2 = owned.ec2();
    String vpc = state.require(InfrastructureState.VPC);
    RouteTable table =
        owned.findOrCreate(
            Ec2Kind.ROUTE_TABLE,
            name,
            tags -> ec2.createRouteTable(r -> r.vpcId(vpc).tagSpecifications(tags)).routeTable());
    String id = table.routeTableId();
    state.put(key, id);
    Optional<Route> present =
        table.routes().stream()
            .filter(route -> ANYWHERE.equals(route.destinationCidrBlock()))
            .findFirst();
    if (present.isEmpty()) {
      ec2.createRoute(
          r ->
              r.routeTableId(id)
                  .destinationCidrBlock(ANYWHERE)
                  .gatewayId(gateway)
                  .natGatewayId(nat));
    } else if (!Objects.equals(gateway, present.get().gatewayId())
        || !Objects.equals(nat, present.get().natGatewayId())) {
      ec2.replaceRoute(
          r ->
              r.routeTableId(id)
                  .destinationCidrBlock(ANYWHERE)
                  .gatewayId(gateway)
                  .natGatewayId(nat));
    }
  }

  /** Gives each subnet its table. */
  void associate(Map<String, String> tableBySubnet) {
    Map<String, String> missing = new TreeMap<>(tableBySubnet);
    for (RouteTable table : owned.all(Ec2Kind.ROUTE_TABLE)) {
      table.associations().stream()
          .map(RouteTableAssociation::subnetId)
          .filter(Objects::nonNull)
          .forEach(subnet -> missing.remove(subnet, table.routeTableId()));
    }
    missing.forEach(
        (subnet, table) ->
            owned.ec2().associateRouteTable(r -> r.subnetId(subnet).routeTableId(table)));
  }
}

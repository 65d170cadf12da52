package dev.trowel.examples.aws;

import java.util.List;
import java.util.function.Consumer;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.Address;
import software.amazon.awssdk.services.ec2.model.InternetGateway;
import software.amazon.awssdk.services.ec2.model.RouteTable;
import software.amazon.awssdk.services.ec2.model.RouteTableAssociation;

/**
 * Deletes a shoot's network. Each method needs the one before it to have ended.
 *
 * @param vpc outside of which nothing is deleted; empty if the shoot has none
 */
record NetworkRemoval(Owned owned, InfrastructureState state, String vpc) {
  /**
   * What provider-aws has made for {@code elasticFileSystem}. A mount target that it has only found
   * has a key without a security group.
   */
  void deleteFileSystem() throws InterruptedException {
    Session session = owned.session();
    deleteEach(
        state.all("efsMountTargets/.*_sg-\\w+"),
        id -> session.files().deleteMountTarget(r -> r.mountTargetId(id)));
    deleteEach(
        state.all("efsSystemID"), id -> session.files().deleteFileSystem(r -> r.fileSystemId(id)));
  }

  void deleteNatGateways(List<String> usersAddresses) throws InterruptedException {
    NatGateways gateways = new NatGateways(owned);
    gateways.delete(nat -> vpc.equals(nat.vpcId()));
    for (Address address : owned.all(Ec2Kind.ADDRESS)) {
      if (!usersAddresses.contains(address.allocationId())) {
        gateways.release(address);
      }
    }
  }

  /** The subnets go first, so that one that is still in use keeps its routes. */
  void deleteSubnets() throws InterruptedException {
    Ec2Client ec2 = owned.ec2();
    deleteEach(
        owned.all(Ec2Kind.SUBNET).stream().filter(it -> vpc.equals(it.vpcId())).toList(),
        subnet -> ec2.deleteSubnet(r -> r.subnetId(subnet.subnetId())));
    new GatewayEndpoints(owned, state, vpc).deleteAllBut(List.of());
    List<RouteTable> tables =
        owned.all(Ec2Kind.ROUTE_TABLE).stream().filter(it -> vpc.equals(it.vpcId())).toList();
    deleteEach(
        tables.stream()
            .flatMap(table -> table.associations().stream())
            .map(RouteTableAssociation::routeTableAssociationId)
            .toList(),
        id -> ec2.disassociateRouteTable(r -> r.associationId(id)));
    deleteEach(tables, table -> ec2.deleteRouteTable(r -> r.routeTableId(table.routeTableId())));
  }

  /** Only for a VPC that the user has not brought. */
  void deleteVpc() throws InterruptedException {
    Ec2Client ec2 = owned.ec2();
    for (InternetGateway gateway : owned.all(Ec2Kind.INTERNET_GATEWAY)) {
      String id = gateway.internetGatewayId();
      if (gateway.attachments().stream().allMatch(link -> vpc.equals(link.vpcId()))) {
        deleteEach(
            gateway.attachments(),
            link -> ec2.detachInternetGateway(r -> r.internetGatewayId(id).vpcId(vpc)));
        owned
            .session()
            .deleteOnceFree(() -> ec2.deleteInternetGateway(r -> r.internetGatewayId(id)));
      }
    }
    deleteEach(
        state.all("EgressOnlyInternetGateway"), // provider-aws makes it for IPv6.
        id -> ec2.deleteEgressOnlyInternetGateway(r -> r.egressOnlyInternetGatewayId(id)));
    deleteEach(
        owned.all(Ec2Kind.VPC).stream().filter(it -> vpc.equals(it.vpcId())).toList(),
        own -> ec2.deleteVpc(r -> r.vpcId(vpc)));
    deleteEach(
        owned.all(Ec2Kind.DHCP_OPTIONS),
        options -> ec2.deleteDhcpOptions(r -> r.dhcpOptionsId(options.dhcpOptionsId())));
  }

  private <T> void deleteEach(List<T> resources, Consumer<T> deletion) throws InterruptedException {
    for (T resource : resources) {
      owned.session().deleteOnceFree(() -> deletion.accept(resource));
    }
  }
}

package dev.trowel.examples.aws;

import java.util.function.Consumer;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.InternetGateway;
import software.amazon.awssdk.services.ec2.model.InternetGatewayAttachment;
import software.amazon.awssdk.services.ec2.model.NatGatewayState;
import software.amazon.awssdk.services.ec2.model.RouteTable;

/** Deletes a shoot's network. Each method needs the one before it to have ended. */
record NetworkRemoval(Owned owned) {
  void deleteNatGateways() throws InterruptedException {
    Ec2Client ec2 = owned.ec2();
    owned.all(Ec2Kind.NAT_GATEWAY).stream()
        .filter(nat -> nat.state() != NatGatewayState.DELETING)
        .forEach(nat -> ec2.deleteNatGateway(r -> r.natGatewayId(nat.natGatewayId())));
    owned
        .session()
        .await(
            "a NAT gateway is still being deleted", () -> owned.all(Ec2Kind.NAT_GATEWAY).isEmpty());
    deleteAll(
        Ec2Kind.ADDRESS,
        address -> ec2.releaseAddress(r -> r.allocationId(address.allocationId())));
  }

  /** The subnets go first, so that one that is still in use keeps its routes. */
  void deleteSubnets() throws InterruptedException {
    Ec2Client ec2 = owned.ec2();
    deleteAll(Ec2Kind.SUBNET, subnet -> ec2.deleteSubnet(r -> r.subnetId(subnet.subnetId())));
    for (RouteTable table : owned.all(Ec2Kind.ROUTE_TABLE)) {
      table
          .associations()
          .forEach(
              link ->
                  AwsErrors.ran(
                      () ->
                          ec2.disassociateRouteTable(
                              r -> r.associationId(link.routeTableAssociationId())),
                      AwsErrors.ABSENT));
      owned
          .session()
          .deleteOnceFree(() -> ec2.deleteRouteTable(r -> r.routeTableId(table.routeTableId())));
    }
  }

  void deleteVpc() throws InterruptedException {
    Ec2Client ec2 = owned.ec2();
    for (InternetGateway gateway : owned.all(Ec2Kind.INTERNET_GATEWAY)) {
      for (InternetGatewayAttachment link : gateway.attachments()) {
        owned
            .session()
            .deleteOnceFree(
                () ->
                    ec2.detachInternetGateway(
                        r -> r.internetGatewayId(gateway.internetGatewayId()).vpcId(link.vpcId())));
      }
      owned
          .session()
          .deleteOnceFree(
              () ->
                  ec2.deleteInternetGateway(r -> r.internetGatewayId(gateway.internetGatewayId())));
    }
    deleteAll(Ec2Kind.VPC, vpc -> ec2.deleteVpc(r -> r.vpcId(vpc.vpcId())));
    deleteAll(
        Ec2Kind.DHCP_OPTIONS,
        options -> ec2.deleteDhcpOptions(r -> r.dhcpOptionsId(options.dhcpOptionsId())));
  }

  private <T> void deleteAll(Ec2Kind<T> kind, Consumer<T> deletion) throws InterruptedException {
    for (T resource : owned.all(kind)) {
      owned.session().deleteOnceFree(() -> deletion.accept(resource));
    }
  }
}

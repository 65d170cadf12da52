package dev.trowel.examples.aws;

import static java.util.Objects.requireNonNullElse;

import dev.trowel.core.FieldError;
import dev.trowel.core.error.ExtensionException;
import java.util.List;
import java.util.function.Predicate;
import software.amazon.awssdk.services.ec2.model.Address;
import software.amazon.awssdk.services.ec2.model.AllocateAddressResponse;
import software.amazon.awssdk.services.ec2.model.DomainType;
import software.amazon.awssdk.services.ec2.model.NatGateway;
import software.amazon.awssdk.services.ec2.model.NatGatewayState;

/** NAT gateways and their public addresses. */
record NatGateways(Owned owned) {
  Address ownAddress(String name) {
    return owned.findOrCreate(
        Ec2Kind.ADDRESS,
        name,
        tags -> {
          AllocateAddressResponse made =
              owned.ec2().allocateAddress(r -> r.domain(DomainType.VPC).tagSpecifications(tags));
          return Address.builder()
              .allocationId(made.allocationId())
              .publicIp(made.publicIp())
              .build();
        });
  }

  /** Fails unless it can be used, so that no working gateway is given up for it. */
  Address usersAddress(String id) {
    String field = "spec.providerConfig.networks.zones[].elasticIPAllocationID";
    Address address =
        owned.where(Ec2Kind.ADDRESS, "allocation-id", id).stream()
            .findFirst()
            .orElseThrow(() -> VpcNetwork.problem(FieldError.notFound(field, id)));
    if (!requireNonNullElse(address.associationId(), "").isEmpty()
        && owned.all(Ec2Kind.NAT_GATEWAY).stream().noneMatch(nat -> uses(nat, id))) {
      throw VpcNetwork.problem(FieldError.invalid(field, id, "the address is in use elsewhere"));
    }
    return address;
  }

  /** A gateway cannot change its address, so one with another address is replaced. */
  NatGateway ensure(String name, String subnet, String address) throws InterruptedException {
    delete(nat -> Ec2Kind.NAT_GATEWAY.nameOf(nat).equals(name) && !uses(nat, address));
    return owned.findOrCreate(
        Ec2Kind.NAT_GATEWAY,
        name,
        tags ->
            owned
                .ec2()
                .createNatGateway(
                    r -> r.subnetId(subnet).allocationId(address).tagSpecifications(tags))
                .natGateway());
  }

  void awaitAvailable(NatGateway nat) throws InterruptedException {
    String id = nat.natGatewayId();
    if (nat.state() != NatGatewayState.AVAILABLE) {
      owned.session().await("the NAT gateway " + id + " is still pending", () -> isAvailable(id));
    }
  }

  void delete(Predicate<NatGateway> unwanted) throws InterruptedException {
    List<NatGateway> found = owned.all(Ec2Kind.NAT_GATEWAY).stream().filter(unwanted).toList();
    found.stream()
        .filter(nat -> nat.state() != NatGatewayState.DELETING)
        .forEach(nat -> owned.ec2().deleteNatGateway(r -> r.natGatewayId(nat.natGatewayId())));
    owned
        .session()
        .await(
            "a NAT gateway is still being deleted",
            () -> found.isEmpty() || owned.all(Ec2Kind.NAT_GATEWAY).stream().noneMatch(unwanted));
  }

  /** EC2 may answer with AuthFailure while a gateway that is gone still holds the address. */
  void release(Address address) throws InterruptedException {
    Runnable release =
        () -> owned.ec2().releaseAddress(r -> r.allocationId(address.allocationId()));
    owned.session().deleteOnceFree(release, AwsErrors.IN_USE + "|AuthFailure");
  }

  private static boolean uses(NatGateway nat, String address) {
    return nat.natGatewayAddresses().stream().anyMatch(it -> address.equals(it.allocationId()));
  }

  /** After a failure, the next attempt makes another gateway. */
  private boolean isAvailable(String id) {
    List<NatGateway> found =
        owned.ec2().describeNatGateways(r -> r.natGatewayIds(id)).natGateways();
    for (NatGateway nat : found) {
      if (nat.state() != NatGatewayState.PENDING && nat.state() != NatGatewayState.AVAILABLE) {
        String reason = requireNonNullElse(nat.failureMessage(), "somebody has deleted it");
        throw new ExtensionException(
            "the NAT gateway %s is %s: %s".formatted(id, nat.stateAsString(), reason));
      }
    }
    return found.stream().anyMatch(nat -> nat.state() == NatGatewayState.AVAILABLE);
  }
}

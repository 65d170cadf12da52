package dev.trowel.examples.aws;

import static dev.trowel.examples.aws.InfrastructureStatus.NODES;
import static java.util.Objects.requireNonNull;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.flow.Flow;
import dev.trowel.core.flow.ResultTask;
import dev.trowel.core.model.NetworkRanges;
import dev.trowel.core.model.Shoot;
import dev.trowel.examples.aws.InfrastructureConfig.Zone;
import dev.trowel.infrastructure.Infrastructure;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The order in which a shoot's network and its nodes' identity are made and removed. */
record InfrastructureActuator(Aws aws) implements Actuator<Infrastructure> {
  @Override
  public void reconcile(Infrastructure infra, Context context) throws InterruptedException {
    InfrastructureConfig config = context.providerConfig(InfrastructureConfig.class);
    try (Session session = aws.signIn(context, infra.spec().region())) {
      Owned owned = new Owned(session, infra.namespace());
      Map<String, Integer> numbers =
          ZoneNetwork.numbers(owned.shoot(), config.networks(), owned.all(Ec2Kind.SUBNET));
      VpcNetwork network = new VpcNetwork(owned, config.networks().vpc(), infra.spec().region());
      NodeIdentity identity = new NodeIdentity(owned);
      ResultTask<String> vpc = ResultTask.of(network::ensureVpc);
      ResultTask<String> publicTable =
          ResultTask.of(() -> network.ensurePublicRoutes(vpc.result()));
      ResultTask<String> group =
          ResultTask.of(() -> SecurityGroups.ensureForNodes(owned, vpc.result()));
      ResultTask<String> role =
          ResultTask.of(
              () ->
                  identity.ensureRole(
                      infra.spec().region(), config.enableECRAccess().orElse(true)));
      ResultTask<String> keyPair =
          ResultTask.of(() -> identity.ensureKeyPair(infra.spec().sshPublicKeyText().orElse("")));
      Map<String, ZoneNetwork.Made> zones = new ConcurrentSkipListMap<>();

      Flow.Builder flow =
          Flow.named("Infrastructure")
              .add("VPC", vpc)
              .add("public routes", publicTable, "VPC")
              .add("security group", group, "VPC")
              .add("node role", role)
              .add("key pair", keyPair);
      for (Zone zone : config.networks().zones()) {
        ZoneNetwork wanted = new ZoneNetwork(owned, zone, requireNonNull(numbers.get(zone.name())));
        flow.add(
            "zone " + zone.name(),
            step -> zones.put(zone.name(), wanted.ensure(vpc.result(), publicTable.result())),
            "public routes");
      }
      flow.build().run(context);

      context.setProviderStatus(
          new InfrastructureStatus(
              new InfrastructureStatus.Ec2(keyPair.result()),
              new InfrastructureStatus.Iam(
                  List.of(new InfrastructureStatus.Profile(NODES, identity.name())),
                  List.of(new InfrastructureStatus.Role(NODES, role.result()))),
              new InfrastructureStatus.Vpc(
                  vpc.result(),
                  zones.values().stream().flatMap(zone -> zone.subnets().stream()).toList(),
                  List.of(new InfrastructureStatus.SecurityGroup(NODES, group.result())))));
      context.set(
          Infrastructure.EGRESS_CIDRS,
          zones.values().stream().map(zone -> zone.egressAddress() + "/32").toList());
      context
          .cluster()
          .shoot()
          .flatMap(Shoot::networking)
          .ifPresent(
              ranges ->
                  context.set(
                      Infrastructure.NETWORKING,
                      new NetworkRanges(
                          listOf(ranges.nodes()),
                          listOf(ranges.pods()),
                          listOf(ranges.services()))));
    }
  }

  /** Goes by tags alone, so a bad config cannot block it. */
  @Override
  public void delete(Infrastructure infra, Context context) throws InterruptedException {
    try (Session session = aws.signIn(context, infra.spec().region())) {
      Owned owned = new Owned(session, infra.namespace());
      NetworkRemoval network = new NetworkRemoval(owned);
      NodeIdentity identity = new NodeIdentity(owned);
      Flow.named("Infrastructure deletion")
          .add("load balancers", step -> new LoadBalancers(owned).deleteAll())
          .add("security groups", step -> SecurityGroups.deleteAll(owned), "load balancers")
          .add("NAT gateways", step -> network.deleteNatGateways())
          .add("subnets", step -> network.deleteSubnets(), "load balancers", "NAT gateways")
          .add("VPC", step -> network.deleteVpc(), "subnets", "security groups")
          .add("node role", step -> identity.deleteRole())
          .add("key pair", step -> identity.deleteKeyPair())
          .build()
          .run(context);
    }
  }

  private static List<String> listOf(@Nullable String range) {
    return Stream.ofNullable(range).toList();
  }
}

package dev.trowel.examples.aws;

import static dev.trowel.examples.aws.InfrastructureState.EGRESS;
import static dev.trowel.examples.aws.InfrastructureState.VPC;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.FieldError;
import dev.trowel.core.flow.Flow;
import dev.trowel.core.model.NetworkRanges;
import dev.trowel.core.model.Shoot;
import dev.trowel.examples.aws.InfrastructureConfig.Zone;
import dev.trowel.infrastructure.Infrastructure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.model.Vpc;

/** The order in which a shoot's network and its nodes' identity are made and removed. */
record InfrastructureActuator(Aws aws) implements Actuator<Infrastructure> {
  private static final String CONFIG = "spec.providerConfig";

  static List<FieldError> findings(Infrastructure infra, Context context) {
    return unsupported(context).isEmpty()
        ? context.providerConfig(InfrastructureConfig.class).findings(CONFIG, networking(context))
        : Unsupported.findings(infra, context, unsupported(context));
  }

  /** A network with an unsupported feature stays as provider-aws has left it. */
  @Override
  public void reconcile(Infrastructure infra, Context context) throws InterruptedException {
    InfrastructureState state = InfrastructureState.of(context);
    boolean supported = unsupported(context).isEmpty();
    try (Session session = aws.signIn(context, infra.spec().region())) {
      Owned owned = new Owned(session, infra.namespace());
      if (supported) {
        build(owned, state, infra.spec().region(), context);
      }
      new NodeIdentity(owned, state).ensureKeyPair(infra.spec().sshPublicKeyText().orElse(""));
    } finally {
      context.saveState(state);
    }
    context.setProviderStatus(InfrastructureStatus.of(state));
    String egress = state.data().getOrDefault(EGRESS, "");
    context.set(
        Infrastructure.EGRESS_CIDRS, Splitter.on(',').omitEmptyStrings().splitToList(egress));
    networking(context)
        .filter(it -> !it.ipFamilies().contains("IPv6"))
        .map(it -> new NetworkRanges(listOf(it.nodes()), listOf(it.pods()), listOf(it.services())))
        .ifPresent(ranges -> context.set(Infrastructure.NETWORKING, ranges));
  }

  private static void build(Owned owned, InfrastructureState state, String region, Context context)
      throws InterruptedException {
    InfrastructureConfig config = context.providerConfig(InfrastructureConfig.class);
    InfrastructureConfig.Networks networks = config.networks();
    Map<String, Integer> numbers =
        ZoneNetwork.numbers(owned.shoot(), networks, owned.all(Ec2Kind.SUBNET));
    numbers.forEach((zone, n) -> state.put(InfrastructureState.inZone(zone, "Suffix"), "z" + n));
    context.saveState(state); // provider-aws would number the zones anew after a crash.
    VpcNetwork network = new VpcNetwork(owned, state, networks.vpc(), region);
    NodeIdentity identity = new NodeIdentity(owned, state);
    Flow.Builder flow =
        Flow.named("Infrastructure")
            .add("VPC", step -> network.ensure())
            .add(
                "security group",
                step -> SecurityGroups.ensureForNodes(owned, state, networks),
                "VPC")
            .add(
                "node role",
                step -> identity.ensureRole(region, config.enableECRAccess().orElse(true)));
    Map<String, String> egress = new ConcurrentSkipListMap<>();
    for (Zone zone : networks.zones()) {
      ZoneNetwork wanted =
          new ZoneNetwork(owned, state, zone, requireNonNull(numbers.get(zone.name())));
      flow.add("zone " + zone.name(), step -> egress.put(zone.name(), wanted.ensure()), "VPC");
    }
    flow.build().run(context);
    state.put(EGRESS, String.join(",", egress.values()));
    new GatewayEndpoints(owned, state, state.require(VPC))
        .ensure(region, networks.vpc().gatewayEndpoints());
  }

  /** Does not decode the config, so a bad or unsupported one cannot block it. */
  @Override
  public void delete(Infrastructure infra, Context context) throws InterruptedException {
    InfrastructureState state = InfrastructureState.of(context);
    JsonNode config = context.providerConfig(JsonNode.class);
    String usersVpc = config.at("/networks/vpc/id").asText("");
    List<String> usersAddresses = config.findValuesAsText("elasticIPAllocationID");
    try (Session session = aws.signIn(context, infra.spec().region())) {
      Owned owned = new Owned(session, infra.namespace());
      // The state may be outdated or absent, so it only chooses among several VPCs.
      List<String> own = owned.all(Ec2Kind.VPC).stream().map(Vpc::vpcId).toList();
      String vpc =
          usersVpc.isEmpty() && own.size() == 1
              ? own.get(0)
              : state.data().getOrDefault(VPC, usersVpc);
      NetworkRemoval network = new NetworkRemoval(owned, state, vpc);
      NodeIdentity identity = new NodeIdentity(owned, state);
      Flow.Builder flow =
          Flow.named("Infrastructure deletion")
              .add("file system", step -> network.deleteFileSystem())
              .add(
                  "load balancers",
                  step -> new LoadBalancers(owned, vpc).deleteAll(),
                  "file system")
              .add(
                  "security groups", step -> SecurityGroups.deleteAll(owned, vpc), "load balancers")
              .add("NAT gateways", step -> network.deleteNatGateways(usersAddresses))
              .add("subnets", step -> network.deleteSubnets(), "load balancers", "NAT gateways")
              .add("node role", step -> identity.deleteRole())
              .add("key pair", step -> identity.ensureKeyPair(""));
      if (usersVpc.isEmpty()) {
        flow.add("VPC", step -> network.deleteVpc(), "subnets", "security groups");
      }
      flow.build().run(context);
    }
  }

  private static Map<String, JsonNode> unsupported(Context context) {
    JsonNode config = context.providerConfig(JsonNode.class);
    return Unsupported.inNetworks(CONFIG, config, networking(context));
  }

  private static Optional<Shoot.Networking> networking(Context context) {
    return context.cluster().shoot().flatMap(Shoot::networking);
  }

  private static List<String> listOf(@Nullable String range) {
    return Stream.ofNullable(range).toList();
  }
}

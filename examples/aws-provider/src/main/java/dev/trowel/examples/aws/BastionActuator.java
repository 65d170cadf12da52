package dev.trowel.examples.aws;

import com.google.common.base.Strings;
import dev.trowel.actuators.worker.BastionMachine;
import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.FieldError;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.network.Cidr;
import dev.trowel.examples.aws.SecurityGroups.Rule;
import dev.trowel.kinds.Bastion;
import dev.trowel.kinds.Endpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.InstanceNetworkInterfaceSpecification;
import software.amazon.awssdk.services.ec2.model.InstanceStateName;
import software.amazon.awssdk.services.ec2.model.SecurityGroup;
import software.amazon.awssdk.services.ec2.model.Subnet;
import software.amazon.awssdk.services.ec2.model.TagSpecification;

/** A machine in a public subnet that takes SSH from the user's ranges, and passes it to nodes. */
record BastionActuator(Aws aws) implements Actuator<Bastion> {
  static List<FieldError> findings(Bastion bastion) {
    List<FieldError> findings = new ArrayList<>();
    for (Bastion.IpBlock block : blocks(bastion)) {
      if (!block.except().isEmpty()) {
        findings.add(Unsupported.refusal("spec.ingress[].ipBlock.except"));
      }
      try {
        Cidr.containing(block.cidr());
      } catch (IllegalArgumentException e) {
        findings.add(
            FieldError.invalid(
                "spec.ingress[].ipBlock.cidr", block.cidr(), String.valueOf(e.getMessage())));
      }
    }
    return findings;
  }

  @Override
  public void reconcile(Bastion bastion, Context context) throws InterruptedException {
    try (Session session = signIn(context)) {
      Owned owned = new Owned(session, bastion.namespace());
      String subnetName = SubnetRole.PUBLIC.nameIn(owned.shoot(), 0);
      Subnet subnet = owned.find(Ec2Kind.SUBNET, subnetName).orElseThrow(() -> missing(subnetName));
      SecurityGroup nodes =
          nodes(owned).orElseThrow(() -> missing(SecurityGroups.nodesName(owned)));
      SecurityGroup own =
          SecurityGroups.ensure(
              owned, name(bastion, "bsg"), subnet.vpcId(), "Bastion security group");
      List<Rule> rules =
          Stream.concat(
                  Stream.of(Rule.ssh(false, nodes.groupId())),
                  blocks(bastion).stream()
                      .map(block -> Rule.ssh(true, Cidr.containing(block.cidr()).toString())))
              .toList();
      SecurityGroups.revoke(owned, own, rule -> !rules.contains(rule));
      SecurityGroups.allow(owned, own, rules);
      SecurityGroups.allow(owned, nodes, List.of(Rule.ssh(true, own.groupId())));

      String name = name(bastion, "bastion");
      InstanceNetworkInterfaceSpecification network =
          InstanceNetworkInterfaceSpecification.builder()
              .deviceIndex(0)
              .subnetId(subnet.subnetId())
              .groups(own.groupId())
              .associatePublicIpAddress(true)
              .build();
      Instance made =
          owned.findOrCreate(
              Ec2Kind.INSTANCE, name, tags -> launch(owned, bastion, context, tags, network));
      Supplier<Optional<Instance>> reachable =
          () ->
              owned
                  .find(Ec2Kind.INSTANCE, name)
                  .filter(it -> it.state().name() == InstanceStateName.RUNNING)
                  .filter(it -> it.publicIpAddress() != null);
      session.await(
          "the instance " + made.instanceId() + " is not yet running with a public address",
          () -> reachable.get().isPresent());
      Instance running = reachable.get().orElseThrow(() -> missing(name));
      context.set(
          Bastion.INGRESS,
          new Endpoint(running.publicIpAddress(), Strings.emptyToNull(running.publicDnsName())));
    }
  }

  @Override
  public void delete(Bastion bastion, Context context) throws InterruptedException {
    try (Session session = signIn(context)) {
      Owned owned = new Owned(session, bastion.namespace());
      String name = name(bastion, "bastion");
      for (Instance instance : owned.named(Ec2Kind.INSTANCE, name)) {
        owned.ec2().terminateInstances(r -> r.instanceIds(instance.instanceId()));
      }
      session.await(
          "the instance is still shutting down",
          () -> owned.find(Ec2Kind.INSTANCE, name).isEmpty());
      Optional<SecurityGroup> own = owned.find(Ec2Kind.SECURITY_GROUP, name(bastion, "bsg"));
      if (own.isPresent()) {
        Rule ssh = Rule.ssh(true, own.get().groupId());
        nodes(owned).ifPresent(nodes -> SecurityGroups.revoke(owned, nodes, ssh::equals));
        SecurityGroups.delete(owned, own.get());
      }
    }
  }

  private static Instance launch(
      Owned owned,
      Bastion bastion,
      Context context,
      TagSpecification tags,
      InstanceNetworkInterfaceSpecification network) {
    CloudProfile profile =
        context
            .cluster()
            .cloudProfile()
            .orElseThrow(() -> new ExtensionException(context.cluster() + " has no CloudProfile"));
    BastionMachine<AwsMachines.Image> machine =
        BastionMachine.of(profile, region(context), AwsMachines.Image.class);
    // Both Gardener and EC2 have it in Base64.
    String userData = bastion.field(String.class, "spec", "userData").orElse(null);
    return owned
        .ec2()
        .runInstances(
            r ->
                r.imageId(machine.image().ami())
                    .instanceType(machine.machineType())
                    .minCount(1)
                    .maxCount(1)
                    .userData(userData)
                    .networkInterfaces(network)
                    .tagSpecifications(tags))
        .instances()
        .get(0);
  }

  private Session signIn(Context context) {
    return new Session(aws, context, context.secret("cloudprovider"), region(context));
  }

  private static String region(Context context) {
    return context.cluster().shoot().flatMap(Shoot::region).orElse("");
  }

  private static Optional<SecurityGroup> nodes(Owned owned) {
    return owned.find(Ec2Kind.SECURITY_GROUP, SecurityGroups.nodesName(owned));
  }

  private static List<Bastion.IpBlock> blocks(Bastion bastion) {
    return bastion.spec().ingress().stream()
        .flatMap(ingress -> Stream.ofNullable(ingress.ipBlock()))
        .toList();
  }

  private static String name(Bastion bastion, String suffix) {
    return bastion.namespace() + "-" + bastion.name() + "-" + suffix;
  }

  private static ExtensionException missing(String name) {
    return new ExtensionException(name + " does not exist in AWS");
  }
}

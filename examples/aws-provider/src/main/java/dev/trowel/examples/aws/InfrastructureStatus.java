package dev.trowel.examples.aws;

import com.google.common.base.Splitter;
import dev.trowel.core.error.ExtensionException;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the Worker and the ControlPlane learn of the Infrastructure. */
@Group(AwsProvider.GROUP)
@Version(AwsProvider.VERSION)
record InfrastructureStatus(@Nullable Ec2 ec2, @Nullable Iam iam, Vpc vpc) {
  static final String NODES = "nodes";

  record Ec2(String keyName) {}

  record Iam(List<Profile> instanceProfiles, List<Role> roles) {}

  record Profile(String purpose, String name) {}

  record Role(String purpose, String arn) {}

  record Vpc(String id, List<Subnet> subnets, List<SecurityGroup> securityGroups) {}

  record Subnet(String purpose, String id, String zone) {}

  record SecurityGroup(String purpose, String id) {}

  static InfrastructureStatus of(InfrastructureState state) {
    List<Subnet> subnets = new ArrayList<>();
    for (Map.Entry<String, String> entry : state.data().entrySet()) {
      List<String> key = Splitter.on('/').splitToList(entry.getKey());
      Stream.of(SubnetRole.values())
          .filter(role -> key.size() == 3 && key.get(2).equals(role.key))
          .forEach(role -> subnets.add(new Subnet(role.purpose, entry.getValue(), key.get(1))));
    }
    SecurityGroup group = new SecurityGroup(NODES, state.require(InfrastructureState.NODES_GROUP));
    return new InfrastructureStatus(
        new Ec2(state.data().getOrDefault(InfrastructureState.KEY_PAIR, "")),
        new Iam(
            List.of(new Profile(NODES, state.require(InfrastructureState.PROFILE))),
            List.of(new Role(NODES, state.require(InfrastructureState.ROLE_ARN)))),
        new Vpc(state.require(InfrastructureState.VPC), subnets, List.of(group)));
  }

  Stream<Subnet> subnets(String purpose) {
    return vpc.subnets().stream().filter(subnet -> purpose.equals(subnet.purpose()));
  }

  String nodesGroup() {
    return first(
            "security group for nodes",
            vpc.securityGroups().stream().filter(group -> NODES.equals(group.purpose())))
        .id();
  }

  String nodesProfile() {
    return first(
            "instance profile for nodes",
            Stream.ofNullable(iam)
                .flatMap(it -> it.instanceProfiles().stream())
                .filter(profile -> NODES.equals(profile.purpose())))
        .name();
  }

  static <T> T first(String what, Stream<T> found) {
    return found
        .findFirst()
        .orElseThrow(
            () -> new ExtensionException("spec.infrastructureProviderStatus has no " + what));
  }
}

package dev.trowel.examples.aws;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.model.IpPermission;
import software.amazon.awssdk.services.ec2.model.IpRange;
import software.amazon.awssdk.services.ec2.model.Ipv6Range;
import software.amazon.awssdk.services.ec2.model.SecurityGroup;
import software.amazon.awssdk.services.ec2.model.UserIdGroupPair;

/** Security groups and their rules. */
final class SecurityGroups {
  /**
   * A rule with one peer.
   *
   * @param protocol {@code -1} for all, which has no ports
   * @param peer the id of a group, or a range
   */
  record Rule(
      boolean inbound, String protocol, @Nullable Integer from, @Nullable Integer to, String peer) {
    static Rule ssh(boolean inbound, String peer) {
      return new Rule(inbound, "tcp", 22, 22, peer);
    }

    IpPermission permission() {
      IpPermission.Builder permission =
          IpPermission.builder().ipProtocol(protocol).fromPort(from).toPort(to);
      if (peer.startsWith("sg-")) {
        return permission.userIdGroupPairs(UserIdGroupPair.builder().groupId(peer).build()).build();
      }
      return peer.contains(":")
          ? permission.ipv6Ranges(Ipv6Range.builder().cidrIpv6(peer).build()).build()
          : permission.ipRanges(IpRange.builder().cidrIp(peer).build()).build();
    }
  }

  private SecurityGroups() {}

  static String nodesName(Owned owned) {
    return owned.shoot() + "-nodes";
  }

  /** Returns the group's id. Rules that others have added, such as a Bastion's, stay. */
  static String ensureForNodes(Owned owned, String vpc) {
    SecurityGroup group = ensure(owned, nodesName(owned), vpc, "Security group for nodes");
    allow(
        owned,
        group,
        List.of(
            new Rule(true, "-1", null, null, group.groupId()),
            new Rule(true, "tcp", 30000, 32767, Routes.ANYWHERE),
            new Rule(true, "udp", 30000, 32767, Routes.ANYWHERE),
            new Rule(false, "-1", null, null, Routes.ANYWHERE)));
    return group.groupId();
  }

  static SecurityGroup ensure(Owned owned, String name, String vpc, String description) {
    return owned.findOrCreate(
        Ec2Kind.SECURITY_GROUP,
        name,
        tags -> {
          String id =
              owned
                  .ec2()
                  .createSecurityGroup(
                      r ->
                          r.groupName(name)
                              .description(description)
                              .vpcId(vpc)
                              .tagSpecifications(tags))
                  .groupId();
          return owned.ec2().describeSecurityGroups(r -> r.groupIds(id)).securityGroups().get(0);
        });
  }

  static void allow(Owned owned, SecurityGroup group, List<Rule> rules) {
    List<Rule> present = rulesOf(group);
    for (Rule rule :
        rules.stream().distinct().filter(wanted -> !present.contains(wanted)).toList()) {
      if (rule.inbound()) {
        owned
            .ec2()
            .authorizeSecurityGroupIngress(
                r -> r.groupId(group.groupId()).ipPermissions(rule.permission()));
      } else {
        owned
            .ec2()
            .authorizeSecurityGroupEgress(
                r -> r.groupId(group.groupId()).ipPermissions(rule.permission()));
      }
    }
  }

  static void revoke(Owned owned, SecurityGroup group, Predicate<Rule> unwanted) {
    for (Rule rule : rulesOf(group).stream().filter(unwanted).toList()) {
      if (rule.inbound()) {
        owned
            .ec2()
            .revokeSecurityGroupIngress(
                r -> r.groupId(group.groupId()).ipPermissions(rule.permission()));
      } else {
        owned
            .ec2()
            .revokeSecurityGroupEgress(
                r -> r.groupId(group.groupId()).ipPermissions(rule.permission()));
      }
    }
  }

  /** Also those of the shoot's load balancers. Groups that name each other must first let go. */
  static void deleteAll(Owned owned) throws InterruptedException {
    List<SecurityGroup> groups = owned.tagged(Ec2Kind.SECURITY_GROUP);
    groups.forEach(
        group ->
            revoke(
                owned,
                group,
                rule -> rule.peer().startsWith("sg-") && !rule.peer().equals(group.groupId())));
    for (SecurityGroup group : groups) {
      delete(owned, group);
    }
  }

  static void delete(Owned owned, SecurityGroup group) throws InterruptedException {
    owned
        .session()
        .deleteOnceFree(() -> owned.ec2().deleteSecurityGroup(r -> r.groupId(group.groupId())));
  }

  static List<Rule> rulesOf(SecurityGroup group) {
    return Stream.concat(
            group.ipPermissions().stream().flatMap(permission -> rulesOf(true, permission)),
            group.ipPermissionsEgress().stream().flatMap(permission -> rulesOf(false, permission)))
        .toList();
  }

  private static Stream<Rule> rulesOf(boolean inbound, IpPermission permission) {
    return Streams.concat(
            permission.userIdGroupPairs().stream().map(UserIdGroupPair::groupId),
            permission.ipRanges().stream().map(IpRange::cidrIp),
            permission.ipv6Ranges().stream().map(Ipv6Range::cidrIpv6))
        .map(
            peer ->
                new Rule(
                    inbound,
                    permission.ipProtocol(),
                    permission.fromPort(),
                    permission.toPort(),
                    peer));
  }
}

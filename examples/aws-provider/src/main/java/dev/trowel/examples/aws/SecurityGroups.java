package dev.trowel.examples.aws;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.IpPermission;
import software.amazon.awssdk.services.ec2.model.IpRange;
import software.amazon.awssdk.services.ec2.model.Ipv6Range;
import software.amazon.awssdk.services.ec2.model.PrefixListId;
import software.amazon.awssdk.services.ec2.model.SecurityGroup;
import software.amazon.awssdk.services.ec2.model.UserIdGroupPair;

/** Security groups and their rules. */
final class SecurityGroups {
  /**
   * A rule with one peer.
   *
   * @param protocol {@code -1} for all, which has no ports
   * @param peer the id of a group or of a prefix list, or a range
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
      if (peer.startsWith("pl-")) {
        return permission.prefixListIds(PrefixListId.builder().prefixListId(peer).build()).build();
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

  /** Leaves the group with provider-aws's rules, and with those of the shoot's Bastions. */
  static void ensureForNodes(
      Owned owned, InfrastructureState state, InfrastructureConfig.Networks networks) {
    String vpc = state.require(InfrastructureState.VPC);
    SecurityGroup group = ensure(owned, nodesName(owned), vpc, "Security group for nodes");
    state.put(InfrastructureState.NODES_GROUP, group.groupId());
    List<Rule> rules = new ArrayList<>();
    rules.add(new Rule(true, "-1", null, null, group.groupId()));
    rules.add(new Rule(false, "-1", null, null, Routes.ANYWHERE));
    List<String> sources = new ArrayList<>(List.of(Routes.ANYWHERE));
    networks.zones().forEach(it -> sources.addAll(List.of(it.publicRange(), it.internal())));
    for (String source : sources) {
      Stream.of("tcp", "udp").forEach(it -> rules.add(new Rule(true, it, 30000, 32767, source)));
    }
    allow(owned, group, rules);
    owned.where(Ec2Kind.SECURITY_GROUP, "vpc-id", vpc).stream()
        .filter(it -> it.groupName().startsWith(owned.shoot()) && it.groupName().endsWith("-bsg"))
        .forEach(bastion -> rules.add(Rule.ssh(true, bastion.groupId())));
    revoke(owned, group, rule -> !rules.contains(rule));
  }

  static SecurityGroup ensure(Owned owned, String name, String vpc, String description) {
    Ec2Client ec2 = owned.ec2();
    return owned.findOrCreate(
        Ec2Kind.SECURITY_GROUP,
        name,
        tags -> {
          String id =
              ec2.createSecurityGroup(
                      r ->
                          r.groupName(name)
                              .description(description)
                              .vpcId(vpc)
                              .tagSpecifications(tags))
                  .groupId();
          return ec2.describeSecurityGroups(r -> r.groupIds(id)).securityGroups().get(0);
        });
  }

  static void allow(Owned owned, SecurityGroup group, List<Rule> rules) {
    List<Rule> missing = new ArrayList<>(rules);
    missing.removeAll(rulesOf(group));
    String id = group.groupId();
    permissions(missing, true)
        .ifPresent(
            it -> owned.ec2().authorizeSecurityGroupIngress(r -> r.groupId(id).ipPermissions(it)));
    permissions(missing, false)
        .ifPresent(
            it -> owned.ec2().authorizeSecurityGroupEgress(r -> r.groupId(id).ipPermissions(it)));
  }

  static void revoke(Owned owned, SecurityGroup group, Predicate<Rule> unwanted) {
    List<Rule> rules = rulesOf(group).stream().filter(unwanted).toList();
    String id = group.groupId();
    permissions(rules, true)
        .ifPresent(
            it -> owned.ec2().revokeSecurityGroupIngress(r -> r.groupId(id).ipPermissions(it)));
    permissions(rules, false)
        .ifPresent(
            it -> owned.ec2().revokeSecurityGroupEgress(r -> r.groupId(id).ipPermissions(it)));
  }

  private static Optional<List<IpPermission>> permissions(List<Rule> rules, boolean inbound) {
    Stream<Rule> chosen = rules.stream().distinct().filter(rule -> rule.inbound() == inbound);
    return Optional.of(chosen.map(Rule::permission).toList()).filter(it -> !it.isEmpty());
  }

  /** Also those of the shoot's load balancers. Groups that name each other must first let go. */
  static void deleteAll(Owned owned, String vpc) throws InterruptedException {
    List<SecurityGroup> groups =
        owned.where(Ec2Kind.SECURITY_GROUP, "tag-key", owned.tagKey()).stream()
            .filter(group -> vpc.equals(group.vpcId()))
            .filter(
                group ->
                    owned.isOurs(Ec2Kind.SECURITY_GROUP, group)
                        || group.tags().stream()
                            .anyMatch(it -> owned.isOwnedTag(it.key(), it.value())))
            .toList();
    List<String> ids = groups.stream().map(SecurityGroup::groupId).toList();
    for (SecurityGroup group : groups) {
      revoke(owned, group, it -> ids.contains(it.peer()) && !it.peer().equals(group.groupId()));
    }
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

  private static Stream<Rule> rulesOf(boolean inbound, IpPermission it) {
    return Streams.concat(
            it.userIdGroupPairs().stream().map(UserIdGroupPair::groupId),
            it.prefixListIds().stream().map(PrefixListId::prefixListId),
            it.ipRanges().stream().map(IpRange::cidrIp),
            it.ipv6Ranges().stream().map(Ipv6Range::cidrIpv6))
        .map(peer -> new Rule(inbound, it.ipProtocol(), it.fromPort(), it.toPort(), peer));
  }
}

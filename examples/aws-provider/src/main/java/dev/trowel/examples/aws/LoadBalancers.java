package dev.trowel.examples.aws;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ec2.model.Subnet;
import software.amazon.awssdk.services.elasticloadbalancing.ElasticLoadBalancingClient;
import software.amazon.awssdk.services.elasticloadbalancing.model.LoadBalancerDescription;
import software.amazon.awssdk.services.elasticloadbalancingv2.ElasticLoadBalancingV2Client;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.LoadBalancer;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.TagDescription;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.TargetGroup;

/** The load balancers that a shoot's Services have left behind, which would keep its subnets. */
record LoadBalancers(Owned owned) {
  /** The most that one request for tags may name. */
  private static final int BATCH = 20;

  void deleteAll() throws InterruptedException {
    Set<String> vpcs = owned.all(Ec2Kind.SUBNET).stream().map(Subnet::vpcId).collect(toSet());
    if (!vpcs.isEmpty()) {
      deleteClassic(vpcs);
      deleteCurrent(vpcs);
    }
  }

  private void deleteClassic(Set<String> vpcs) {
    ElasticLoadBalancingClient client = owned.session().classicBalancers();
    List<String> names =
        client.describeLoadBalancersPaginator().loadBalancerDescriptions().stream()
            .filter(balancer -> vpcs.contains(balancer.vpcId()))
            .map(LoadBalancerDescription::loadBalancerName)
            .toList();
    for (List<String> batch : Lists.partition(names, BATCH)) {
      client.describeTags(r -> r.loadBalancerNames(batch)).tagDescriptions().stream()
          .filter(
              found -> found.tags().stream().anyMatch(tag -> owned.isMark(tag.key(), tag.value())))
          .forEach(
              found ->
                  client.deleteLoadBalancer(r -> r.loadBalancerName(found.loadBalancerName())));
    }
  }

  private void deleteCurrent(Set<String> vpcs) throws InterruptedException {
    ElasticLoadBalancingV2Client client = owned.session().balancers();
    own(client.describeLoadBalancersPaginator().loadBalancers().stream()
            .filter(it -> vpcs.contains(it.vpcId()))
            .map(LoadBalancer::loadBalancerArn))
        .forEach(arn -> client.deleteLoadBalancer(r -> r.loadBalancerArn(arn)));
    for (String arn :
        own(
            client.describeTargetGroupsPaginator().targetGroups().stream()
                .filter(it -> vpcs.contains(it.vpcId()))
                .map(TargetGroup::targetGroupArn))) {
      owned.session().deleteOnceFree(() -> client.deleteTargetGroup(r -> r.targetGroupArn(arn)));
    }
  }

  private List<String> own(Stream<String> arns) {
    return Lists.partition(arns.toList(), BATCH).stream()
        .flatMap(
            batch ->
                owned
                    .session()
                    .balancers()
                    .describeTags(r -> r.resourceArns(batch))
                    .tagDescriptions()
                    .stream())
        .filter(
            found -> found.tags().stream().anyMatch(tag -> owned.isMark(tag.key(), tag.value())))
        .map(TagDescription::resourceArn)
        .toList();
  }
}

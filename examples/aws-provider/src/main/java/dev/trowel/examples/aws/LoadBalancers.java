package dev.trowel.examples.aws;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.stream.Stream;
import software.amazon.awssdk.services.elasticloadbalancing.ElasticLoadBalancingClient;
import software.amazon.awssdk.services.elasticloadbalancing.model.LoadBalancerDescription;
import software.amazon.awssdk.services.elasticloadbalancingv2.ElasticLoadBalancingV2Client;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.LoadBalancer;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.TagDescription;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.TargetGroup;

/** The load balancers that a shoot's Services have left behind, which would keep its subnets. */
record LoadBalancers(Owned owned, String vpc) {
  /** The most that one request for tags may name. */
  private static final int BATCH = 20;

  void deleteAll() throws InterruptedException {
    deleteClassic();
    deleteCurrent();
  }

  private void deleteClassic() {
    ElasticLoadBalancingClient client = owned.session().classicBalancers();
    List<String> names =
        client.describeLoadBalancersPaginator().loadBalancerDescriptions().stream()
            .filter(balancer -> vpc.equals(balancer.vpcId()))
            .map(LoadBalancerDescription::loadBalancerName)
            .toList();
    for (List<String> batch : Lists.partition(names, BATCH)) {
      client.describeTags(r -> r.loadBalancerNames(batch)).tagDescriptions().stream()
          .filter(
              found ->
                  found.tags().stream().anyMatch(tag -> owned.isOwnedTag(tag.key(), tag.value())))
          .forEach(
              found ->
                  client.deleteLoadBalancer(r -> r.loadBalancerName(found.loadBalancerName())));
    }
  }

  private void deleteCurrent() throws InterruptedException {
    ElasticLoadBalancingV2Client client = owned.session().balancers();
    own(client.describeLoadBalancersPaginator().loadBalancers().stream()
            .filter(it -> vpc.equals(it.vpcId()))
            .map(LoadBalancer::loadBalancerArn))
        .forEach(arn -> client.deleteLoadBalancer(r -> r.loadBalancerArn(arn)));
    for (String arn :
        own(
            client.describeTargetGroupsPaginator().targetGroups().stream()
                .filter(it -> vpc.equals(it.vpcId()))
                .map(TargetGroup::targetGroupArn))) {
      owned.session().deleteOnceFree(() -> client.deleteTargetGroup(r -> r.targetGroupArn(arn)));
    }
  }

  private List<String> own(Stream<String> arns) {
    ElasticLoadBalancingV2Client client = owned.session().balancers();
    return Lists.partition(arns.toList(), BATCH).stream()
        .flatMap(
            batch -> client.describeTags(r -> r.resourceArns(batch)).tagDescriptions().stream())
        .filter(
            found ->
                found.tags().stream().anyMatch(tag -> owned.isOwnedTag(tag.key(), tag.value())))
        .map(TagDescription::resourceArn)
        .toList();
  }
}

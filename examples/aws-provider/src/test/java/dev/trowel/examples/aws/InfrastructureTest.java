package dev.trowel.examples.aws;

import static dev.trowel.examples.aws.Samples.ZONE_A;
import static dev.trowel.examples.aws.Samples.ZONE_B;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.components.access.WorkloadIdentity;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.model.LastError;
import dev.trowel.core.model.OperationType;
import dev.trowel.examples.aws.AwsProxy.Answer;
import dev.trowel.examples.aws.Moto.Resource;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.testkit.FakeContext;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.elasticloadbalancing.model.Listener;

@Tag("slow")
class InfrastructureTest {
  private final String namespace = Samples.newNamespace();
  @AutoClose private final AwsProxy proxy = new AwsProxy();
  private final InfrastructureActuator actuator = new InfrastructureActuator(proxy.aws());
  private final FakeContext<Infrastructure> call =
      Samples.call(Infrastructure.class, namespace, Samples.infrastructure(ZONE_A));
  private final Ec2Client ec2 = Moto.EC2.get();

  @Test
  void resourcesHaveTheNamesOfProviderAwsAndNodesLeaveThroughTheirNatGateway() throws Exception {
    InfrastructureStatus status = reconcile();

    assertThat(Moto.of(namespace))
        .map(it -> it.kind() + " " + it.name().replace(namespace, ""))
        .containsExactlyInAnyOrder(
            "Vpc ",
            "DhcpOptions ",
            "InternetGateway ",
            "RouteTable ",
            "KeyPairInfo ",
            "RouteTable -private-eu-west-1a",
            "SecurityGroup -nodes",
            "Role -nodes",
            "InstanceProfile -nodes",
            "Subnet -nodes-z0",
            "Subnet -public-utility-z0",
            "Subnet -private-utility-z0",
            "Address -eip-natgw-z0",
            "NatGateway -natgw-z0");
    assertThat(named("RouteTable", "-private-eu-west-1a").text())
        .contains(
            named("NatGateway", "-natgw-z0").id(),
            subnet(status, "nodes"),
            named("Subnet", "-private-utility-z0").id());
    assertThat(named("RouteTable", "").text())
        .contains(named("InternetGateway", "").id(), subnet(status, "public"));
    assertThat(named("Address", "-eip-natgw-z0").text())
        .contains(call.result(Infrastructure.EGRESS_CIDRS).orElseThrow().get(0).replace("/32", ""));
    assertThat(named("Subnet", "-public-utility-z0").text())
        .contains("kubernetes.io/role/elb", "kubernetes.io/cluster/" + namespace);

    proxy.heal();
    reconcile();
    assertThat(proxy.writes()).isEmpty();
  }

  @Test
  void aZoneKeepsItsNumberAndCannotBeTakenAway() throws Exception {
    String first = subnet(reconcile(), "nodes");
    call.patch("spec: " + Samples.infrastructure(ZONE_B, ZONE_A));
    reconcile();
    assertThat(named("Subnet", "-nodes-z0").id()).isEqualTo(first);
    assertThat(named("Subnet", "-nodes-z1").text()).contains("eu-west-1b");

    call.patch("spec: " + Samples.infrastructure(ZONE_B));
    proxy.heal();
    assertThatThrownBy(this::reconcile)
        .hasMessageContainingAll("spec.providerConfig.networks", "eu-west-1a");
    assertThat(proxy.writes()).isEmpty();
  }

  @Test
  void theKeyPairFollowsTheSpec() throws Exception {
    reconcile();
    String first = named("KeyPairInfo", "").id();
    call.patch("spec: {sshPublicKey: %s}".formatted(Samples.sshKey(2)));
    assertThat(reconcile().ec2().keyName()).isEqualTo(namespace + "-ssh-publickey");
    assertThat(named("KeyPairInfo", "").id()).isNotEqualTo(first);

    call.patch("spec: {sshPublicKey: null}");
    assertThat(reconcile().ec2().keyName()).isEmpty();
    assertThat(Moto.of(namespace)).noneMatch(it -> it.kind().equals("KeyPairInfo"));
  }

  @Test
  void aUsersVpcIsCheckedAndLeftAsItWas() throws Exception {
    String vpc = ec2.createVpc(r -> r.cidrBlock("10.250.0.0/16")).vpc().vpcId();
    call.patch("spec: " + Samples.infrastructureIn("{cidr: null, id: vpc-0}", ZONE_A));
    assertThatThrownBy(this::reconcile).hasMessageContaining("networks.vpc.id: Not found");
    call.patch("spec: " + Samples.infrastructureIn("{id: %s}".formatted(vpc), ZONE_A));
    assertThatThrownBy(this::reconcile).hasMessageContaining("enableDnsHostnames");
    ec2.modifyVpcAttribute(r -> r.vpcId(vpc).enableDnsHostnames(on -> on.value(true)));
    Moto.setDomain(vpc, "example.com");
    assertThatThrownBy(this::reconcile)
        .hasMessageContaining("domain-name=eu-west-1.compute.internal");
    Moto.setDomain(vpc, "eu-west-1.compute.internal");
    assertThatThrownBy(this::reconcile).hasMessageContaining("needs an internet gateway");
    String gateway = ec2.createInternetGateway().internetGateway().internetGatewayId();
    ec2.attachInternetGateway(r -> r.vpcId(vpc).internetGatewayId(gateway));
    String users =
        ec2.createSubnet(r -> r.vpcId(vpc).cidrBlock("10.250.200.0/24")).subnet().subnetId();
    ec2.createTags(
        r ->
            r.resources(users, vpc)
                .tags(
                    List.of(
                        software.amazon.awssdk.services.ec2.model.Tag.builder()
                            .key("kubernetes.io/cluster/" + namespace)
                            .value("1")
                            .build())));
    call.run(actuator::delete);
    List<Resource> before = Moto.everything();

    assertThat(reconcile().vpc().id()).isEqualTo(vpc);
    assertThat(named("RouteTable", "").text()).contains(gateway);
    call.run(actuator::delete);

    assertThat(Moto.everything()).isEqualTo(before).anyMatch(it -> it.id().equals(users));
  }

  @Test
  void theDeletionTakesTheShootsLoadBalancersAndKeepsTheOrderThatAwsDemands() throws Exception {
    InfrastructureStatus status = reconcile();
    for (String value : List.of("owned", "shared", "1")) {
      leaveLoadBalancers(status, value);
    }
    proxy.heal();

    call.run(actuator::delete);

    assertThat(Moto.CLASSIC.get().describeLoadBalancers().loadBalancerDescriptions())
        .map(it -> it.loadBalancerName())
        .containsExactlyInAnyOrder("shared", "1");
    assertThat(Moto.BALANCERS.get().describeLoadBalancers().loadBalancers())
        .map(it -> it.loadBalancerName())
        .containsExactlyInAnyOrder("shared", "1");
    assertThat(Moto.BALANCERS.get().describeTargetGroups().targetGroups())
        .map(it -> it.targetGroupName())
        .containsExactlyInAnyOrder("shared", "1");
    assertThat(proxy.writes())
        .containsSubsequence(
            "DeleteLoadBalancer",
            "DeleteLoadBalancer",
            "DeleteTargetGroup",
            "DeleteSecurityGroup",
            "DeleteSecurityGroup",
            "DeleteVpc")
        .containsSubsequence("DeleteTargetGroup", "DeleteSubnet", "DeleteSubnet", "DeleteSubnet")
        .containsSubsequence(
            "DeleteNatGateway",
            "ReleaseAddress",
            "DeleteSubnet",
            "DeleteSubnet",
            "DeleteSubnet",
            "DetachInternetGateway",
            "DeleteVpc");
  }

  @Test
  void itWaitsForANatGatewayBeforeItRoutesToItAndBeforeItTakesItsAddress() throws Exception {
    AtomicInteger looks = new AtomicInteger();
    proxy.on(
        "(Create|Describe)NatGateways?",
        (request, simulator) ->
            looks.incrementAndGet() <= 5
                ? simulator.call().replacing(">available<", ">pending<")
                : simulator.call());
    reconcile();
    assertThat(actions())
        .containsSubsequence(
            "CreateNatGateway",
            "DescribeNatGateways",
            "DescribeNatGateways",
            "DescribeNatGateways",
            "CreateRoute");

    looks.set(0);
    proxy.on(
        "DescribeNatGateways",
        (request, simulator) ->
            looks.incrementAndGet() <= 3
                ? simulator.call().replacing(">deleted<", ">deleting<")
                : simulator.call());
    call.run(actuator::delete);
    assertThat(actions())
        .containsSubsequence(
            "DeleteNatGateway",
            "DescribeNatGateways",
            "DescribeNatGateways",
            "DescribeNatGateways",
            "ReleaseAddress");
  }

  @Test
  void aNatGatewayThatFailsIsReportedWithItsReason() {
    proxy.on(
        "(Create|Describe)NatGateways?",
        (request, simulator) ->
            simulator
                .call()
                .replacing(
                    "<state>available</state>",
                    request.isWrite()
                        ? "<state>pending</state>"
                        : "<state>failed</state><failureMessage>Subnet has insufficient free"
                            + " addresses</failureMessage>"));

    assertThatThrownBy(this::reconcile)
        .hasMessageContainingAll("is failed", "insufficient free addresses");
  }

  @Test
  void whatStandsOnALaterPageIsFound() throws Exception {
    reconcile();
    Set<String> made = Moto.ids(Moto.of(namespace));
    AwsProxy.Rule emptyFirstPage =
        (request, simulator) ->
            request.body().contains("NextToken=more")
                ? simulator.call()
                : new Answer(
                    200,
                    "<%1$sResponse><nextToken>more</nextToken></%1$sResponse>"
                        .formatted(request.action()));
    String paged =
        "Describe(Vpcs|Subnets|RouteTables|SecurityGroups|NatGateways|InternetGateways|DhcpOptions)";

    proxy.on(paged, emptyFirstPage);
    reconcile();
    assertThat(Moto.ids(Moto.of(namespace))).isEqualTo(made);
    call.run(actuator::delete);
    assertThat(Moto.of(namespace)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"503,RequestLimitExceeded", "400,InvalidVpcID.NotFound"})
  void aPassingRefusalIsRiddenOut(int status, String code) throws Exception {
    AtomicInteger refusals = new AtomicInteger(2);
    proxy.on(
        "CreateSubnet",
        (request, simulator) ->
            refusals.getAndDecrement() > 0
                ? Answer.error(status, code, "not now")
                : simulator.call());

    reconcile();

    assertThat(proxy.writes()).filteredOn("CreateSubnet"::equals).hasSize(5);
  }

  @Test
  void aReadThatFailsOrGetsNoAnswerIsSentAgain() throws Exception {
    AtomicInteger reads = new AtomicInteger();
    proxy.on(
        "DescribeSubnets",
        (request, simulator) ->
            switch (reads.incrementAndGet()) {
              case 1 -> Answer.error(500, "InternalError", "An internal error has occurred");
              case 2 -> null;
              default -> simulator.call();
            });

    assertThat(reconcile().vpc().id()).isEqualTo(named("Vpc", "").id());
  }

  @Test
  void aRequestThatMayHaveWorkedIsNotSentAgain() {
    proxy.on(
        "CreateVpc",
        (request, simulator) -> {
          simulator.call();
          return Answer.error(500, "InternalError", "An internal error has occurred");
        });

    assertThatThrownBy(this::reconcile).hasMessageContaining("CreateVpc: InternalError");
    assertThat(proxy.writes()).containsOnlyOnce("CreateVpc");
  }

  @ParameterizedTest
  @WithSeed
  @CsvSource({
    "401,AuthFailure,ERR_INFRA_UNAUTHENTICATED",
    "403,UnauthorizedOperation,ERR_INFRA_UNAUTHORIZED",
    "400,VpcLimitExceeded,ERR_INFRA_QUOTA_EXCEEDED",
    "503,RequestLimitExceeded,ERR_INFRA_RATE_LIMITS_EXCEEDED",
    "400,InvalidVpc.Range,ERR_CONFIGURATION_PROBLEM"
  })
  void aRefusalGetsGardenersCode(int status, String awsCode, String code, TestSeed seed) {
    proxy.on(
        "CreateVpc",
        (request, simulator) ->
            Answer.error(status, awsCode, "no dummy-secret-key\nx-amz-security-token:session"));
    Samples.prepare(seed);
    seed.start(AwsProvider.infrastructures(proxy.aws()));

    LastError error =
        seed.awaitError(seed.create(Infrastructure.class, Samples.infrastructure(ZONE_A)));

    assertThat(error.codes()).containsExactly(new ErrorCode(code));
    assertThat(error.description())
        .contains("CreateVpc: " + awsCode)
        .doesNotContain("dummy-secret-key", "security-token");
  }

  @Test
  @WithSeed
  void aSubnetThatStaysInUseIsADependencyAndKeepsItsRoutes(TestSeed seed) {
    Samples.prepare(seed);
    seed.start(
        AwsProvider.infrastructures(
            new Aws(proxy.aws().endpoint(), Duration.ofMillis(20), Duration.ofMillis(500))));
    Infrastructure infra =
        seed.awaitSucceeded(
            seed.create(Infrastructure.class, Samples.infrastructure(ZONE_A)),
            OperationType.CREATE);
    proxy.on(
        "DeleteSubnet",
        (request, simulator) ->
            Answer.error(
                400, "DependencyViolation", "The subnet has dependencies and cannot be deleted."));

    seed.delete(infra);

    assertThat(seed.awaitError(infra).codes()).containsExactly(ErrorCode.INFRA_DEPENDENCIES);
    assertThat(proxy.writes())
        .containsSubsequence("DeleteSubnet", "DeleteSubnet")
        .doesNotContain("DeleteRouteTable");
    proxy.heal();
    seed.awaitGone(infra);
  }

  @Test
  void aCancelledCallEndsARequestThatHangs() throws Exception {
    proxy.on(
        "CreateVpc",
        (request, simulator) -> {
          call.cancel();
          new CountDownLatch(1).await();
          return null;
        });

    // The SDK's own limit for an answer is 30 s.
    Awaitility.await()
        .atMost(Duration.ofSeconds(20))
        .untilAsserted(() -> assertThatThrownBy(this::reconcile).isInstanceOf(Exception.class));
    assertThat(proxy.writes()).containsOnlyOnce("CreateVpc");
  }

  @Test
  @WithSeed
  void aWorkloadIdentityIsExchangedForKeysThatSignEachCall(TestSeed seed) {
    Samples.prepare(seed);
    seed.setCredentials(
        Map.of(
            "token",
            "dummy-web-token",
            "config",
            "roleARN: arn:aws:iam::123456789012:role/gardener"));
    seed.client()
        .secrets()
        .inNamespace(seed.namespace())
        .withName("cloudprovider")
        .edit(
            secret ->
                secret
                    .edit()
                    .editMetadata()
                    .addToLabels(
                        WorkloadIdentity.PURPOSE_LABEL, "workload-identity-token-requestor")
                    .endMetadata()
                    .build());
    seed.start(AwsProvider.infrastructures(proxy.aws()));

    seed.awaitSucceeded(
        seed.create(Infrastructure.class, Samples.infrastructure(ZONE_A)), OperationType.CREATE);

    List<AwsProxy.Call> calls = proxy.calls();
    assertThat(calls.get(0).body())
        .contains("AssumeRoleWithWebIdentity", "dummy-web-token", "role%2Fgardener");
    assertThat(calls.subList(1, calls.size()))
        .isNotEmpty()
        .allMatch(it -> it.authorization().contains("Credential=ASIA"));
  }

  @Test
  void withoutKeysInTheSecretNothingIsSent() {
    call.withCredentials(Map.of("other", "value"));

    assertThatThrownBy(this::reconcile).hasMessageContaining("accessKeyID");
    assertThat(proxy.calls()).isEmpty();
  }

  private void leaveLoadBalancers(InfrastructureStatus status, String value) {
    String key = "kubernetes.io/cluster/" + namespace;
    List<String> subnets = List.of(subnet(status, "public"));
    Moto.CLASSIC
        .get()
        .createLoadBalancer(
            r ->
                r.loadBalancerName(value)
                    .subnets(subnets)
                    .listeners(
                        List.of(
                            Listener.builder()
                                .protocol("TCP")
                                .loadBalancerPort(80)
                                .instancePort(30000)
                                .build()))
                    .tags(
                        List.of(
                            software.amazon.awssdk.services.elasticloadbalancing.model.Tag.builder()
                                .key(key)
                                .value(value)
                                .build())));
    var tag =
        software.amazon.awssdk.services.elasticloadbalancingv2.model.Tag.builder()
            .key(key)
            .value(value)
            .build();
    Moto.BALANCERS
        .get()
        .createLoadBalancer(r -> r.name(value).type("network").subnets(subnets).tags(tag));
    Moto.BALANCERS
        .get()
        .createTargetGroup(
            r -> r.name(value).protocol("TCP").port(30000).vpcId(status.vpc().id()).tags(tag));
    if (value.equals("owned")) {
      String group =
          ec2.createSecurityGroup(
                  r -> r.groupName("k8s-elb-1").description("ELB").vpcId(status.vpc().id()))
              .groupId();
      ec2.createTags(
          r ->
              r.resources(group)
                  .tags(
                      List.of(
                          software.amazon.awssdk.services.ec2.model.Tag.builder()
                              .key(key)
                              .value(value)
                              .build())));
    }
  }

  private InfrastructureStatus reconcile() throws Exception {
    return call.run(actuator::reconcile).providerStatus(InfrastructureStatus.class).orElseThrow();
  }

  private List<String> actions() {
    return proxy.calls().stream().map(AwsProxy.Call::action).toList();
  }

  private Resource named(String kind, String suffix) {
    return Moto.of(namespace).stream()
        .filter(it -> it.kind().equals(kind) && it.name().equals(namespace + suffix))
        .findFirst()
        .orElseThrow();
  }

  private static String subnet(InfrastructureStatus status, String purpose) {
    return status.subnets(purpose).findFirst().orElseThrow().id();
  }
}

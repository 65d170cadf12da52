package dev.trowel.examples.aws;

import static dev.trowel.examples.aws.Samples.ZONE_A;
import static dev.trowel.examples.aws.Samples.ZONE_B;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.OperationType;
import dev.trowel.examples.aws.AwsProxy.Answer;
import dev.trowel.examples.aws.Moto.Resource;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.kinds.Bastion;
import dev.trowel.testkit.FakeContext;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.AllocateAddressResponse;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.SecurityGroup;
import software.amazon.awssdk.services.ec2.model.Tag;

/** An Infrastructure in each point on which provider-aws relies, or from which it starts. */
@org.junit.jupiter.api.Tag("slow")
class TakeoverTest {
  private final String namespace = Samples.newNamespace();
  @AutoClose private final AwsProxy proxy = new AwsProxy();
  private final InfrastructureActuator actuator = new InfrastructureActuator(proxy.aws());
  private final FakeContext<Infrastructure> call =
      Samples.call(Infrastructure.class, namespace, Samples.infrastructure(ZONE_A));
  private final Ec2Client ec2 = Moto.EC2.get();

  @Test
  void theStateHasEachResourceUnderTheKeyOfProviderAws() throws Exception {
    reconcile(Samples.infrastructure(ZONE_B));
    reconcile(Samples.infrastructureIn("{gatewayEndpoints: [s3]}", ZONE_A, ZONE_B));

    JsonNode stored = stored();
    assertThat(call.state(JsonNode.class).orElseThrow().path("kind"))
        .isEqualTo(stored.path("kind"));
    assertThat(state().keySet())
        .containsExactlyInAnyOrderElementsOf(
            stored
                .path("data")
                .propertyStream()
                .map(Map.Entry::getKey)
                .filter(key -> !key.endsWith("Assoc"))
                .toList());
    assertThat(state().values())
        .containsAll(
            Moto.of(namespace).stream()
                .filter(it -> it.id().contains("-") && !it.kind().equals("KeyPairInfo"))
                .map(Resource::id)
                .toList());
    byte[] key = Base64.getDecoder().decode(Samples.sshKey(1));
    assertThat(state())
        .containsEntry("Zones/eu-west-1b/Suffix", "z0")
        .containsEntry("Zones/eu-west-1a/Suffix", "z1")
        .containsEntry("Zones/eu-west-1a/NATGateway", named("-natgw-z1").id())
        .containsEntry(
            "KeyPairSpecFingerprint",
            HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(key)))
        .containsEntry(
            "KeyPairFingerprint",
            ec2.describeKeyPairs(r -> r.keyNames(namespace + "-ssh-publickey"))
                .keyPairs()
                .get(0)
                .keyFingerprint());
    assertThat(
            call.resource()
                .providerStatus(JsonNode.class)
                .orElseThrow()
                .at("/vpc/subnets")
                .findValuesAsText("purpose"))
        .containsExactlyInAnyOrder("nodes", "nodes", "public", "public", "internal", "internal");
  }

  @Test
  void aStateThatProviderAwsStoredIsCorrectedAndAFailureIsSavedToo() throws Exception {
    call.withState(stored());
    proxy.on(
        "CreateRouteTable",
        (request, simulator) ->
            request.body().contains("private")
                ? Answer.error(400, "RouteTableLimitExceeded", "no")
                : simulator.call());

    assertThatThrownBy(() -> call.run(actuator::reconcile)).hasMessageContaining("LimitExceeded");

    assertThat(state()).containsEntry("Zones/eu-west-1a/NATGateway", named("-natgw-z0").id());
    assertThat(state().keySet()).noneMatch(key -> key.endsWith("Assoc"));
    call.withState(stored()).run(actuator::delete);
    assertThat(Moto.of(namespace)).isEmpty();
  }

  @Test
  void aRoleAndAProfileWithoutTagsAreTakenOverAndDeleted() throws Exception {
    Moto.IAM.get().createRole(r -> r.roleName(namespace + "-nodes").assumeRolePolicyDocument("{}"));
    Moto.IAM.get().createInstanceProfile(r -> r.instanceProfileName(namespace + "-nodes"));

    call.run(actuator::reconcile);
    assertThat(proxy.writes()).doesNotContain("CreateRole", "CreateInstanceProfile");
    call.run(actuator::delete);

    assertThat(Moto.of(namespace)).isEmpty();
  }

  @Test
  void theGroupsHaveTheRulesOfProviderAwsAndABastionKeepsItsOwn() throws Exception {
    call.run(actuator::reconcile);
    FakeContext<Bastion> bastion = Samples.call(Bastion.class, namespace, Samples.BASTION);
    bastion.run(new BastionActuator(proxy.aws())::reconcile);
    String nodes = group(namespace + "-nodes").groupId();
    ec2.authorizeSecurityGroupIngress(
        r -> r.groupId(nodes).ipProtocol("tcp").fromPort(22).toPort(22).cidrIp("0.0.0.0/0"));

    call.run(actuator::reconcile);

    assertThat(SecurityGroups.rulesOf(group("default"))).isEmpty();
    assertThat(SecurityGroups.rulesOf(group(namespace + "-nodes")))
        .map(it -> it.protocol() + " " + it.from() + " " + it.peer().replaceFirst("sg-.*", "group"))
        .containsExactlyInAnyOrder(
            "-1 null group",
            "-1 null 0.0.0.0/0",
            "tcp 22 group",
            "tcp 30000 0.0.0.0/0",
            "udp 30000 0.0.0.0/0",
            "tcp 30000 10.250.96.0/22",
            "udp 30000 10.250.96.0/22",
            "tcp 30000 10.250.112.0/22",
            "udp 30000 10.250.112.0/22");
  }

  @Test
  void aBastionThatHasOnlyItsNameIsTakenOverAndDeleted() throws Exception {
    call.run(actuator::reconcile);
    Set<String> before = Moto.ids(Moto.of(namespace));
    BastionActuator bastions = new BastionActuator(proxy.aws());
    FakeContext<Bastion> bastion = Samples.call(Bastion.class, namespace, Samples.BASTION);
    bastion.run(bastions::reconcile);
    Moto.of(namespace).stream()
        .filter(it -> it.name().matches(".*-(bsg|bastion)"))
        .forEach(it -> ec2.deleteTags(r -> r.resources(it.id()).tags(mark("owned"))));
    proxy.heal();

    bastion.run(bastions::reconcile);
    assertThat(proxy.writes()).isEmpty();
    bastion.run(bastions::delete);

    assertThat(Moto.ids(Moto.of(namespace))).isEqualTo(before);
  }

  @Test
  void gatewayEndpointsFollowTheConfigAndServeEachZone() throws Exception {
    reconcile(Samples.infrastructureIn("{gatewayEndpoints: [s3, dynamodb]}", ZONE_A));
    assertThat(named("-gw-dynamodb").text()).contains("com.amazonaws.eu-west-1.dynamodb");
    reconcile(Samples.infrastructureIn("{gatewayEndpoints: [s3]}", ZONE_A));
    assertThat(Moto.of(namespace)).filteredOn(it -> it.kind().equals("VpcEndpoint")).hasSize(1);
    assertThat(state()).doesNotContainKey("VPCEndpoints/dynamodb");
    call.run(actuator::delete);
    assertThat(Moto.of(namespace)).isEmpty();

    // This comes last, since the simulator cannot delete an endpoint that has got a further table.
    call.run(actuator::reconcile);
    reconcile(Samples.infrastructure(ZONE_A, ZONE_B));
    assertThat(named("-gw-s3").text())
        .contains(named("-private-eu-west-1a").id(), named("-private-eu-west-1b").id());
  }

  @Test
  void theEgressAddressIsAlwaysTheOneThatTheGatewayHas() throws Exception {
    AllocateAddressResponse users = ec2.allocateAddress(r -> r.domain("vpc"));
    call.run(actuator::reconcile);
    proxy.heal();
    assertThatThrownBy(() -> reconcile(withAddress("eipalloc-0")))
        .hasMessageContaining("elasticIPAllocationID: Not found");
    assertThat(proxy.writes()).isEmpty();

    reconcile(withAddress(users.allocationId()));
    assertThat(call.resource().status().egressCIDRs()).containsExactly(users.publicIp() + "/32");
    assertThat(named("-natgw-z0").text()).contains(users.allocationId());
    assertThat(named("-private-eu-west-1a").text()).contains(named("-natgw-z0").id());
    assertThat(Moto.of(namespace)).noneMatch(it -> it.kind().equals("Address"));
    assertThat(state()).doesNotContainKey("Zones/eu-west-1a/NATGatewayElasticIP");

    reconcile(Samples.infrastructure(ZONE_A));
    assertThat(named("-natgw-z0").text())
        .contains(
            named("-eip-natgw-z0").id(),
            call.resource().status().egressCIDRs().get(0).replace("/32", ""));

    // A user who names the provider's own address wants to keep it.
    String kept = named("-eip-natgw-z0").id();
    reconcile(withAddress(kept));
    call.run(actuator::delete);
    assertThat(Moto.of(namespace)).map(Resource::id).containsExactly(kept);
    assertThat(Moto.everything()).map(Resource::id).contains(users.allocationId());
  }

  @Test
  void aDeletionLeavesWhatAUserHasTaggedOrBrought() throws Exception {
    String vpc = Moto.createUsableVpc();
    String other = ec2.createVpc(r -> r.cidrBlock("10.1.0.0/16")).vpc().vpcId();
    String subnet =
        ec2.createSubnet(r -> r.vpcId(vpc).cidrBlock("10.250.200.0/24")).subnet().subnetId();
    String marked =
        ec2.createSecurityGroup(r -> r.vpcId(vpc).groupName("marked").description("a")).groupId();
    String elsewhere =
        ec2.createSecurityGroup(r -> r.vpcId(other).groupName("elsewhere").description("a"))
            .groupId();
    String gateway =
        ec2.describeInternetGateways(
                r -> r.filters(Filter.builder().name("attachment.vpc-id").values(vpc).build()))
            .internetGateways()
            .get(0)
            .internetGatewayId();
    ec2.createTags(r -> r.resources(vpc, gateway).tags(mark("owned"), tag("Name", namespace)));
    ec2.createTags(
        r -> r.resources(subnet, marked).tags(mark("1"), tag("Name", namespace + "-mine")));
    ec2.createTags(r -> r.resources(elsewhere).tags(mark("owned")));
    List<Resource> before = Moto.everything();

    reconcile(Samples.infrastructureIn("{cidr: null, id: %s}".formatted(vpc), ZONE_A));
    call.run(actuator::delete);

    assertThat(Moto.everything()).isEqualTo(before);
  }

  @Test
  void anAddressThatIsStillHeldIsReleasedWhenItIsFree() throws Exception {
    call.run(actuator::reconcile);
    AtomicInteger refusals = new AtomicInteger(2);
    proxy.on(
        "ReleaseAddress",
        (request, simulator) ->
            refusals.getAndDecrement() > 0
                ? Answer.error(400, "AuthFailure", "You do not have permission")
                : simulator.call());

    call.run(actuator::delete);

    assertThat(Moto.of(namespace)).isEmpty();
  }

  @Test
  @WithSeed
  void aNetworkWithAnUnsupportedFeatureIsKeptAsItIsMovedAndDeleted(TestSeed seed) {
    Samples.prepare(seed);
    seed.start(AwsProvider.infrastructures(proxy.aws()));
    Infrastructure infra =
        seed.awaitSucceeded(
            seed.create(Infrastructure.class, Samples.infrastructure(ZONE_A)),
            OperationType.CREATE);
    seed.patchStatus(
        infra,
        "state: {data: {efsSystemID: fs-1, efsMountTargets/fs-1_subnet-1_sg-1: fsmt-1,"
            + " efsMountTargets/fs-2_subnet-2: fsmt-2}}");
    proxy.on("DELETE /2015-02-01/.*", (request, simulator) -> new Answer(204, ""));

    seed.requestReconcile(infra, "providerConfig: {elasticFileSystem: {enabled: true}}");
    seed.awaitSucceeded(infra, OperationType.RECONCILE);
    Infrastructure moved =
        seed.awaitSucceeded(seed.restore(seed.migrate(infra)), OperationType.RESTORE);
    assertThat(proxy.writes()).isEmpty();
    assertThat(moved.providerStatus(JsonNode.class))
        .isEqualTo(infra.providerStatus(JsonNode.class));
    assertThat(moved.status()).isEqualTo(infra.status());

    seed.deleteAndAwaitGone(moved);
    assertThat(proxy.writes())
        .containsSubsequence(
            "DELETE /2015-02-01/mount-targets/fsmt-1",
            "DELETE /2015-02-01/file-systems/fs-1",
            "DeleteSubnet")
        .noneMatch(action -> action.contains("fsmt-2"));
    assertThat(Moto.of(seed.namespace())).isEmpty();

    String spec =
        Samples.infrastructure(ZONE_A)
            .replace("{networks", "{dualStack: {enabled: true}, networks");
    assertThat(seed.awaitError(seed.create(Infrastructure.class, spec)).description())
        .contains("dualStack.enabled: Forbidden");
  }

  private void reconcile(String spec) throws Exception {
    call.patch("spec: " + spec).run(actuator::reconcile);
  }

  private static String withAddress(String id) {
    return Samples.infrastructure(ZONE_A.replace("}", ", elasticIPAllocationID: " + id + "}"));
  }

  /** What provider-aws v1.74 saved for two zones and an endpoint. */
  private static JsonNode stored() throws Exception {
    return Json.read(
        Resources.toString(Resources.getResource("stored/infrastructure-state.json"), UTF_8),
        JsonNode.class);
  }

  private Map<String, String> state() {
    Map<String, String> data = new TreeMap<>();
    call.state(JsonNode.class)
        .orElseThrow()
        .path("data")
        .forEachEntry((key, id) -> data.put(key, id.asText()));
    return data;
  }

  private Resource named(String suffix) {
    return Moto.of(namespace).stream()
        .filter(it -> it.name().equals(namespace + suffix))
        .findFirst()
        .orElseThrow();
  }

  private SecurityGroup group(String name) {
    String vpc =
        call.resource().providerStatus(JsonNode.class).orElseThrow().at("/vpc/id").asText();
    return ec2.describeSecurityGroups().securityGroups().stream()
        .filter(it -> it.vpcId().equals(vpc) && it.groupName().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private Tag mark(String value) {
    return tag("kubernetes.io/cluster/" + namespace, value);
  }

  private static Tag tag(String key, String value) {
    return Tag.builder().key(key).value(value).build();
  }
}

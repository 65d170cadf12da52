package dev.trowel.examples.aws;

import static dev.trowel.examples.aws.Samples.SHOOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.OperationType;
import dev.trowel.kinds.Bastion;
import dev.trowel.kinds.Worker;
import dev.trowel.testkit.FakeContext;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WebhookCall;
import dev.trowel.testkit.WithSeed;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is refused, and what the accepted fields become. Needs no simulator. */
class ConfigTest {
  private final WebhookCall validator = WebhookCall.to(AwsProvider.shootValidator());

  @Test
  void aUsualShootIsAllowedAndMayGetAnotherZone() {
    assertThat(validator.create(SHOOT).message()).isEmpty();
    String grown = SHOOT.replace(Samples.ZONE_A, Samples.ZONE_B + "," + Samples.ZONE_A);
    assertThat(validator.update(grown, SHOOT).allowed()).isTrue();
    assertThat(validator.update(SHOOT, grown).message())
        .contains("zones can only be added", "eu-west-1b");
    assertThat(validator.update(SHOOT.replace("cidr: 10.250.0.0/16", "id: vpc-1"), SHOOT).message())
        .contains("networks.vpc: Forbidden");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          enabled: false | enabled: true | infrastructureConfig.dualStack.enabled: Forbidden
          dualStack: {enabled: false} | elasticFileSystem: {enabled: true} | elasticFileSystem.enabled: Forbidden
          dualStack: {enabled: false} | enableDedicatedTenancyForVPC: true | enableDedicatedTenancyForVPC: Forbidden
          vpc: { | vpc: {gatewayEndpoints: [s3, s3], | networks.vpc.gatewayEndpoints: Duplicate
          name: eu-west-1a | name: eu-west-1a, elasticIPAllocationID: e | elasticIPAllocationID: Invalid
          workers: 10.250.0.0/19 | workersSubnetID: subnet-1 | zones[0].workersSubnetID
          vpc: { | vpc: {id: vpc-1, | give either id or cidr
          workers: 10.250.0.0/19 | workers: 10.250.0.1/19 | must start at the first address
          workers: 10.250.0.0/19 | workers: 10.250.96.0/19 | zones[0].public: Invalid value: "10.250.96.0/22": must not overlap
          public: 10.250.96.0/22 | public: 10.251.96.0/22 | must be within spec.provider.infrastructureConfig.networks.vpc.cidr
          nodes: 10.250.0.0/16 | nodes: 10.250.128.0/17 | must be within the Shoot's spec.networking.nodes
          pods: 100.96.0.0/11 | pods: 10.0.0.0/8 | must not overlap the Shoot's spec.networking.pods
          networking: { | networking: {ipFamilies: [IPv6], | ipFamilies: Forbidden
          zones: [eu-west-1a] | zones: [eu-west-1c] | workers[main].zones: Unsupported value
          volume: {type: gp3, size: 20Gi}, | '' | workers[main].volume: Required
          type: gp3, | '' | workers[main].volume.type: Required
          type: gp3, | type: io1, | needs iops
          name: main, | name: main, dataVolumes: [{name: a, size: 9Gi}], | dataVolumes[a].type: Required
          nodes: 10.250.0.0/16, | '' | spec.networking.nodes: Required
          name: main, | name: main, providerConfig: {nodeTemplate: {capacity: {cpu: many}}}, | nodeTemplate
          name: main, | name: main, providerConfig: {volumes: {}}, | volumes
          name: main, | name: main, providerConfig: {cpuOptions: {coreCount: 2}}, | cpuOptions: Forbidden
          name: main, | name: main, providerConfig: {dataVolumes: [{name: x}]}, | dataVolumes: Not found
          name: main, | name: main, providerConfig: {iamInstanceProfile: {}}, | give either name or arn
          kind: ControlPlaneConfig | loadBalancerController: {enabled: true} | loadBalancerController.enabled: Forbidden
          kind: ControlPlaneConfig | cloudControllerManager: {featureGates: {"a=b": true}} | featureGates: Invalid value
          name: web | name: web, annotations: {aws.provider.extensions.gardener.cloud/legacy-xfs: x} | legacy-xfs: Invalid
          """)
  void aBadOrUnsupportedFieldIsRefusedByName(String good, String bad, String message) {
    WebhookCall.Answer answer = validator.create(SHOOT.replace(good, bad + " "));

    assertThat(answer.code()).isEqualTo(403);
    assertThat(answer.message()).contains(message);
  }

  @Test
  @WithSeed
  void aPoolBecomesWhatTheDriverReads(TestSeed seed) {
    Samples.prepare(seed);
    seed.machineManager();
    seed.start(AwsProvider.workers());
    String further =
        "architecture: arm64, labels: {team: a}, dataVolumes: [{name: z, type: st1, size: 1024Gi,"
            + " encrypted: false}, {name: b, size: 30Gi, type: io1}],providerConfig: {volume:"
            + " {iops: 4000}, dataVolumes: [{name: b, iops: 100, snapshotID: snap-1}]}";

    seed.awaitSucceeded(
        seed.create(Worker.class, Samples.worker(Samples.STATUS, "1.0.0", "eu-west-1a", further)),
        OperationType.CREATE);

    assertThat(machineClass(seed).path("providerSpec"))
        .isEqualTo(
            Json.read(
                """
                {"ami": "ami-0000000a", "region": "eu-west-1", "machineType": "m5.large", "keyName": "key", "iam": {"name": "profile"},
                  "networkInterfaces": [{"subnetID": "subnet-1", "securityGroupIDs": ["sg-1"]}], "srcAndDstChecksEnabled": false,
                  "instanceMetadataOptions": {"httpTokens": "required", "httpPutResponseHopLimit": 2},
                  "tags": {"kubernetes.io/cluster/%s": "1", "kubernetes.io/role/node": "1", "team": "a"},
                  "blockDevices": [
                    {"deviceName": "/root", "ebs": {"volumeSize": 20, "volumeType": "gp3", "iops": 4000, "encrypted": true, "deleteOnTermination": true}},
                    {"deviceName": "/dev/sdf", "ebs": {"volumeSize": 30, "volumeType": "io1", "iops": 100, "snapshotID": "snap-1", "encrypted": true, "deleteOnTermination": true}},
                    {"deviceName": "/dev/sdg", "ebs": {"volumeSize": 1024, "volumeType": "st1", "encrypted": false, "deleteOnTermination": true}}]}
                """
                    .formatted(seed.namespace()),
                JsonNode.class));
  }

  @Test
  @WithSeed
  void aPoolKeepsItsNodeTemplateAndTheUnsupportedFieldsThatItHas(TestSeed seed) {
    Samples.prepare(seed);
    seed.machineManager();
    seed.start(AwsProvider.workers());
    String own = "nodeTemplate: {capacity: {cpu: '2', gpu: '0'}}";
    Worker worker =
        seed.create(Worker.class, Samples.worker(Samples.STATUS, "1.0.0", "eu-west-1a", own));
    seed.awaitSucceeded(worker, OperationType.CREATE);
    assertThat(machineClass(seed).at("/metadata/labels").toString())
        .contains("\"operatingSystemName\":\"os\"", "\"operatingSystemVersion\":\"1.0.0\"");
    String config =
        ", providerConfig: {nodeTemplate: {capacity: {gpu: 1}, virtualCapacity: {a.io/b: 4}},"
            + " cpuOptions: {coreCount: 2}, networkInterfaces: [{type: efa, deviceIndex: 1,"
            + " networkCardIndexRange: {from: 1, to: 2}}]}";

    seed.requestReconcile(
        worker, Samples.worker(Samples.STATUS, "1.0.0", "eu-west-1a", own + config));
    seed.awaitSucceeded(worker, OperationType.RECONCILE);

    JsonNode made = machineClass(seed);
    assertThat(List.of("capacity/cpu", "capacity/gpu", "virtualCapacity/a.io~1b"))
        .map(field -> made.at("/nodeTemplate/" + field).asText())
        .containsExactly("2", "1", "4");
    assertThat(made.at("/providerSpec/cpuOptions/coreCount").asInt()).isEqualTo(2);
    assertThat(made.findValuesAsText("networkCardIndex")).containsExactly("1", "2");
    assertThat(made.findValuesAsText("interfaceType")).containsOnly("efa");
    seed.deleteAndAwaitGone(worker);
  }

  @Test
  void theHashHasANodeTemplatesCapacityButNotItsVirtualCapacity() {
    String both =
        "providerConfig: {nodeTemplate: {capacity: {cpu: 1500m, memory: 1Ki}, virtualCapacity: {a:"
            + " 1}}, placement: {tenancy: host}}, kubernetesVersion: ";
    assertThat(hashed(both + "1.34.0")).containsExactly("cpu=2", "memory=1024", "host");
    assertThat(hashed(both + "1.33.0"))
        .containsExactly(
            "{\"nodeTemplate\":{\"capacity\":{\"cpu\":\"1500m\",\"memory\":\"1Ki\"}},\"placement\":{\"tenancy\":\"host\"}}");
    assertThat(hashed("providerConfig: {nodeTemplate: {virtualCapacity: {a: 1}}}"))
        .containsExactly("{}");
  }

  @Test
  void aPoolsConfigIsHashedAsTextBeforeKubernetes134AndByValueSince() {
    String further =
        "dataVolumes: [{name: b, size: 30Gi, type: io1, encrypted: true}], providerConfig: {volume:"
            + " {iops: 4000}}, kubernetesVersion: ";

    assertThat(hashed(further + "1.33.9"))
        .containsExactly("30Gi", "io1", "true", "{\"volume\":{\"iops\":4000}}");
    assertThat(hashed(further + "1.34.0")).containsExactly("30Gi", "io1", "true", "4000");
  }

  @Test
  void aFailedMachineGetsTheCodeOfWhatAwsSaid() {
    assertThat(AwsErrors.IN_MACHINE_STATUS.matching("api error VcpuLimitExceeded: too many"))
        .containsExactly(ErrorCode.INFRA_QUOTA_EXCEEDED);
    assertThat(AwsErrors.IN_MACHINE_STATUS.matching("api error RequestLimitExceeded: slow down"))
        .containsExactly(ErrorCode.INFRA_RATE_LIMITS_EXCEEDED);
  }

  @Test
  void aMachineThatAwsDoesNotOfferIsAConfigurationProblem() {
    Map.of(
            "InvalidAMIID.NotFound: The image id '[ami-1]' does not exist",
            ErrorCode.CONFIGURATION_PROBLEM,
            "Unsupported: Your requested instance type (m9.large) is not supported in your"
                + " requested Availability Zone (eu-west-1a)",
            ErrorCode.CONFIGURATION_PROBLEM,
            "Unsupported: The requested configuration is currently not supported",
            ErrorCode.RETRYABLE_CONFIGURATION_PROBLEM)
        .forEach(
            (answer, code) ->
                assertThat(AwsErrors.IN_MACHINE_STATUS.matching("api error " + answer))
                    .containsExactly(code));
  }

  @Test
  void theOtherKindsRefuseByNameToo() {
    Bastion bastion =
        FakeContext.of(Bastion.class, "ingress: [{ipBlock: {cidr: all, except: [10.0.0.0/8]}}]")
            .resource();
    assertThat(BastionActuator.findings(bastion).toString())
        .contains("ipBlock.except: Forbidden", "ipBlock.cidr: Invalid");
    BackupBucketConfig bucket =
        new BackupBucketConfig(
            Optional.of(
                new BackupBucketConfig.Immutability("object", Duration.ofHours(36), "lax")));
    assertThat(bucket.findings().toString()).contains("retentionType", "retentionPeriod", "mode");
    assertThatThrownBy(() -> Logins.region("example.com/"))
        .hasMessageContaining("region: Invalid value");
    assertThatThrownBy(() -> Aws.at("localhost")).hasMessageContaining("--aws-endpoint");
  }

  @Test
  void textsAreWrittenAsAwsTakesThem() {
    assertThat(RecordSets.quoted("x".repeat(255) + "\\é"))
        .isEqualTo('"' + "x".repeat(255) + "\" \"\\134\\303\\251\"");
    assertThat(RecordSets.quoted("\"a\" \"b\"")).isEqualTo("\"a\" \"b\"");
    assertThat(BucketActuator.tlsOnly("b", "cn-north-1"))
        .contains("\"arn:aws-cn:s3:::b/*\"", "aws:SecureTransport", "Deny");
  }

  private static List<String> hashed(String further) {
    Worker.Pool pool =
        FakeContext.of(Worker.class, Samples.worker("{}", "1.0.0", "a", further))
            .resource()
            .spec()
            .pools()
            .get(0);
    return PoolHash.of(pool);
  }

  /** The newest one. */
  private static JsonNode machineClass(TestSeed seed) {
    String path = "/apis/machine.sapcloud.io/v1alpha1/namespaces/" + seed.namespace();
    JsonNode deployments =
        Json.read(seed.client().raw(path + "/machinedeployments"), JsonNode.class);
    String name = deployments.at("/items/0/spec/template/spec/class/name").asText();
    return Json.read(seed.client().raw(path + "/machineclasses/" + name), JsonNode.class);
  }
}

package dev.trowel.examples.aws;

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
  private static final String SHOOT =
      """
      apiVersion: core.gardener.cloud/v1beta1
      kind: Shoot
      metadata: {name: web, namespace: garden-test}
      spec:
        networking: {nodes: 10.250.0.0/16, pods: 100.96.0.0/11, services: 100.64.0.0/13}
        provider:
          type: aws
          controlPlaneConfig: {apiVersion: aws.provider.extensions.gardener.cloud/v1alpha1, kind: ControlPlaneConfig}
          infrastructureConfig:
            apiVersion: aws.provider.extensions.gardener.cloud/v1alpha1
            kind: InfrastructureConfig
            dualStack: {enabled: false}
            networks: {vpc: {cidr: 10.250.0.0/16}, zones: [%s]}
          workers: [{name: main, volume: {size: 20Gi}, zones: [eu-west-1a]}]
      """
          .formatted(Samples.ZONE_A);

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
          vpc: { | vpc: {gatewayEndpoints: [s3], | networks.vpc.gatewayEndpoints
          name: eu-west-1a | name: eu-west-1a, elasticIPAllocationID: e | zones[0].elasticIPAllocationID
          workers: 10.250.0.0/19 | workersSubnetID: subnet-1 | zones[0].workersSubnetID
          vpc: { | vpc: {id: vpc-1, | give either id or cidr
          workers: 10.250.0.0/19 | workers: 10.250.0.1/19 | must start at the first address
          workers: 10.250.0.0/19 | workers: 10.250.96.0/19 | zones[0].public: Invalid value: "10.250.96.0/22": must not overlap
          public: 10.250.96.0/22 | public: 10.251.96.0/22 | must be within spec.provider.infrastructureConfig.networks.vpc.cidr
          nodes: 10.250.0.0/16 | nodes: 10.250.128.0/17 | must be within the Shoot's spec.networking.nodes
          pods: 100.96.0.0/11 | pods: 10.0.0.0/8 | must not overlap the Shoot's spec.networking.pods
          networking: { | networking: {ipFamilies: [IPv6], | ipFamilies: Unsupported value
          zones: [eu-west-1a] | zones: [eu-west-1c] | workers[main].zones: Unsupported value
          volume: {size: 20Gi}, | '' | workers[main].volume: Required
          name: main, | name: main, providerConfig: {cpuOptions: {}}, | cpuOptions
          name: main, | name: main, providerConfig: {dataVolumes: [{name: x}]}, | dataVolumes[].name: Not found
          name: main, | name: main, providerConfig: {iamInstanceProfile: {}}, | give either name or arn
          kind: ControlPlaneConfig | loadBalancerController: {enabled: true} | loadBalancerController.enabled: Forbidden
          kind: ControlPlaneConfig | cloudControllerManager: {featureGates: {"a=b": true}} | featureGates: Invalid value
          name: web | name: web, annotations: {aws.provider.extensions.gardener.cloud/legacy-xfs: x} | legacy-xfs]: Forbidden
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
        "architecture: arm64, labels: {team: a}, dataVolumes: [{name: z, size: 1024Gi, encrypted:"
            + " false}, {name: b, size: 30Gi, type: io1}],providerConfig: {volume: {iops: 4000},"
            + " dataVolumes: [{name: b, iops: 100, snapshotID: snap-1}]}";

    seed.awaitSucceeded(
        seed.create(Worker.class, Samples.worker(Samples.STATUS, "1.0.0", "eu-west-1a", further)),
        OperationType.CREATE);

    JsonNode classes =
        Json.read(
            seed.client()
                .raw(
                    "/apis/machine.sapcloud.io/v1alpha1/namespaces/"
                        + seed.namespace()
                        + "/machineclasses"),
            JsonNode.class);
    assertThat(classes.at("/items/0/providerSpec"))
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
                    {"deviceName": "/dev/sdg", "ebs": {"volumeSize": 1024, "encrypted": false, "deleteOnTermination": true}}]}
                """
                    .formatted(seed.namespace()),
                JsonNode.class));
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
    assertThat(RecordActuator.quoted("x".repeat(255) + "\\é"))
        .isEqualTo('"' + "x".repeat(255) + "\" \"\\134\\303\\251\"");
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
    return AwsMachines.hashed(pool, pool.providerConfig(WorkerConfig.class));
  }
}

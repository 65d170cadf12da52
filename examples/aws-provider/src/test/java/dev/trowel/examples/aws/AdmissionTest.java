package dev.trowel.examples.aws;

import static dev.trowel.examples.aws.Samples.SHOOT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.testkit.WebhookCall;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a Shoot gets in the garden, and how it may change. */
class AdmissionTest {
  private static final String OVERLAY = "/spec/networking/providerConfig/overlay/enabled";
  private static final String MTU = "/spec/provider/infrastructureConfig/enableMTUCustomizer";
  private static final String ROUTES =
      "/spec/provider/controlPlaneConfig/cloudControllerManager/useCustomRouteController";

  private final WebhookCall validator = WebhookCall.to(AwsProvider.shootValidator());

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          name: web | name: web, annotations: {aws.provider.extensions.gardener.cloud/use-flow: "true"}
          name: web | name: web, annotations: {aws.provider.extensions.gardener.cloud/volume-attach-limit: "20"}
          vpc: { | vpc: {gatewayEndpoints: [],
          vpc: { | vpc: {gatewayEndpoints: [s3, dynamodb],
          name: eu-west-1a | name: eu-west-1a, elasticIPAllocationID: eipalloc-1
          kind: ControlPlaneConfig | loadBalancerController: {enabled: false, ingressClassName: alb}
          name: main, | name: main, providerConfig: {nodeTemplate: {capacity: {gpu: 1, memory: 8Gi}}, networkInterfaces: []},
          """)
  void aFieldThatIsServedOrAsksForNothingIsAllowed(String usual, String other) {
    assertThat(validator.create(SHOOT.replace(usual, other + " ")).message()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dualStack: {enabled: false} | elasticFileSystem: {enabled: true}
          workers: 10.250.0.0/19 | workersSubnetID: subnet-1
          networking: { | networking: {ipFamilies: [IPv4, IPv6],
          kind: ControlPlaneConfig | loadBalancerController: {enabled: true}
          name: main, | name: main, providerConfig: {cpuOptions: {coreCount: 2}},
          """)
  void anUnsupportedFieldCannotBeAddedButBlocksNoOtherChange(String usual, String unsupported) {
    String having = SHOOT.replace(usual, unsupported + " ");
    assertThat(validator.update(having, SHOOT).message()).contains("does not support it");

    for (String change :
        List.of("hibernation: {enabled: true}", "kubernetes: {version: 1.34.4}", "seedName: b")) {
      String changed = having.replace("spec:\n", "spec:\n  " + change + "\n");
      assertThat(changed).contains(change);
      assertThat(validator.update(changed, having).message()).isEmpty();
    }
  }

  @Test
  void anUnsupportedFieldCannotAskForMoreOrLeaveItsResourcesBehind() {
    String cores =
        SHOOT.replace("name: main,", "name: main, providerConfig: {cpuOptions: {coreCount: 2}},");
    assertThat(validator.update(cores.replace("Count: 2", "Count: 4"), cores).message())
        .contains("workers[main].providerConfig.cpuOptions: Forbidden");
    assertThat(validator.update(SHOOT, cores).message()).isEmpty();

    String files =
        SHOOT.replace("dualStack: {enabled: false}", "elasticFileSystem: {enabled: true}");
    assertThat(validator.update(SHOOT, files).message())
        .contains("infrastructureConfig: Forbidden", "elasticFileSystem.enabled");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          eu-west-1a, eu-west-1b | eu-west-1b, eu-west-1a | false
          eu-west-1a, eu-west-1b | eu-west-1b | false
          eu-west-1a, eu-west-1b | eu-west-1a | false
          eu-west-1b | eu-west-1a, eu-west-1b | false
          eu-west-1b | eu-west-1b, eu-west-1a | true
          """)
  void aPoolsZonesOnlyGrowAtTheEnd(String before, String after, boolean allowed) {
    String shoot = SHOOT.replace(Samples.ZONE_A, Samples.ZONE_A + "," + Samples.ZONE_B);

    WebhookCall.Answer answer =
        validator.update(
            shoot.replace("[eu-west-1a]", "[" + after + "]"),
            shoot.replace("[eu-west-1a]", "[" + before + "]"));

    assertThat(answer.allowed()).as(answer.message()).isEqualTo(allowed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dataVolumes | [{name: a, type: gp3, size: 9Gi}]
          providerConfig | {volume: {iops: 4000}}
          """)
  void anInPlacePoolGetsNothingThatOnlyANewMachineCould(String field, String value) {
    String added = "name: main, " + field + ": " + value + ",";
    String inPlace = SHOOT.replace("name: main,", "name: main, updateStrategy: AutoInPlaceUpdate,");

    assertThat(validator.update(SHOOT.replace("name: main,", added), SHOOT).message()).isEmpty();
    assertThat(validator.update(inPlace.replace("name: main,", added), inPlace).message())
        .contains("workers[main]." + field + ": Forbidden");
  }

  @Test
  void aNewShootGetsTheDefaultsAndKeepsThemWhenItsManifestIsAppliedAgain() {
    WebhookCall mutator = WebhookCall.to(AwsProvider.shootMutator());
    String manifest =
        SHOOT.replace("spec:\n", "spec:\n  systemComponents: {nodeLocalDNS: {enabled: true}}\n");

    JsonNode created = mutator.create(manifest).json();

    assertThat(
            List.of(
                OVERLAY, MTU, ROUTES, "/spec/systemComponents/nodeLocalDNS/forceTCPToUpstreamDNS"))
        .map(field -> created.at(field).toString())
        .containsExactly("false", "false", "true", "false");
    assertThat(validator.create(created.toString()).message()).isEmpty();
    assertThat(mutator.update(manifest, created.toString()).json()).isEqualTo(created);
  }

  @Test
  void theDefaultsChangeNeitherAChoiceNorAShootThatRunsWithoutThem() {
    WebhookCall mutator = WebhookCall.to(AwsProvider.shootMutator());
    JsonNode chosen =
        mutator
            .create(
                SHOOT.replace(
                    "networking: {", "networking: {providerConfig: {overlay: {enabled: true}}, "))
            .json();
    assertThat(List.of(OVERLAY, ROUTES))
        .map(it -> chosen.at(it).toString())
        .containsExactly("true", "false");

    String moved = SHOOT.replace("spec:\n", "spec:\n  seedName: b\n");
    assertThat(mutator.update(moved, SHOOT).patch()).isEmpty();
    JsonNode grown =
        mutator.update(SHOOT.replace("vpc: {", "vpc: {gatewayEndpoints: [s3], "), SHOOT).json();
    assertThat(List.of(OVERLAY, MTU)).allMatch(field -> grown.at(field).isMissingNode());
    assertThat(mutator.create(SHOOT.replace("type: aws", "type: gcp")).patch()).isEmpty();
  }
}

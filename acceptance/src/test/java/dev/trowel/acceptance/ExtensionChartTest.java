package dev.trowel.acceptance;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the extension's chart makes of the values that Gardener v1.150 passes. */
@WithSeed
class ExtensionChartTest {
  static final String FROM_THE_OPERATOR =
      "gardener: {runtimeCluster: {enabled: 'true', priorityClassName:"
          + " gardener-garden-system-200}}";

  /** It has a place for further keys. Go writes an absent map or list as null. */
  private static final String FROM_THE_GARDENLET =
      """
      gardener:
        version: v1.150.0
        garden: {clusterIdentity: landscape, genericKubeconfigSecretName: generic-garden-kubeconfig-1a2b3c4d}
        gardenlet: {featureGates: {AllAlpha: false, AllBeta: false}}
        %s
      """;

  private static final String SEED =
      "seed: {name: north, clusterIdentity: north, annotations: null, labels: {a: b}, provider:"
          + " local, region: r, volumeProvider: '', volumeProviders: null, protected: false,"
          + " visible: true, taints: null, networks: {pods: 10.1.0.0/16, services: 10.2.0.0/16},"
          + " blockCIDRs: null, ingressDomain: example.com, spec: {provider: {type: local, region:"
          + " r}}}";
  private static final String SELF_HOSTED_SHOOT =
      """
      selfHostedShootCluster: true
        shoot: {name: root, namespace: garden, labels: null, annotations: null, clusterIdentity: root, spec: {region: r}}
      usablePorts: [40001, 40002, 40003, 40004, 40005]
      """;
  private static final String POD = "/spec/template/spec";
  private static final String POLICY = "networking.resources.gardener.cloud/";

  @TempDir Path directory;

  @BeforeEach
  void needHelm() {
    Helm.assumeInstalled();
  }

  @Test
  void underTheOperatorItServesTheClassGardenWithTheKindsThatExistThere() throws Exception {
    JsonNode deployment = render(FROM_THE_OPERATOR).get("Deployment");

    assertThat(args(deployment))
        .startsWith(
            "--extension-classes=garden",
            "--disable-controllers=heartbeat,infrastructure",
            "--cloud-dir=/tmp/cloud");
    assertThat(deployment.at(POD + "/priorityClassName").asText())
        .isEqualTo("gardener-garden-system-200");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "args: ['--extension-classes=shoot,seed', --a] | heartbeat,infrastructure",
        "args: [--extension-classes, seed, --a] | heartbeat,infrastructure",
        "args: [--a], seedOnlyControllers: [networks, checks] | heartbeat,networks,checks",
        "args: [--a], seedOnlyControllers: [] | heartbeat"
      })
  void whatIsMeantForSeedsStaysOutOfTheRuntimeCluster(String values, String disabled)
      throws Exception {
    assertThat(args(render("{%s, %s}".formatted(values, FROM_THE_OPERATOR)).get("Deployment")))
        .startsWith("--extension-classes=garden", "--disable-controllers=" + disabled, "--a");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "\n  runtimeCluster: {enabled: 'false'}\n  selfHostedShootCluster: 'false'",
        "\n  runtimeCluster: null"
      })
  void underTheGardenletItServesTheSeed(String more) throws Exception {
    JsonNode deployment = render(FROM_THE_GARDENLET.formatted(SEED + more)).get("Deployment");

    assertThat(args(deployment))
        .startsWith("--gardener-version=v1.150.0", "--cloud-dir=/tmp/cloud");
    assertThat(deployment.at(POD + "/priorityClassName").asText()).isEqualTo("gardener-system-900");
  }

  @Test
  void theMetricsAreOpenToPrometheusOnThePortThatASelfHostedShootOffers() throws Exception {
    Map<String, JsonNode> objects = render(FROM_THE_GARDENLET.formatted(SELF_HOSTED_SHOOT));

    assertThat(args(objects.get("Deployment")))
        .contains("--self-hosted-shoot-cluster", "--metrics-bind-address=:40001");
    assertThat(objects).containsKey("Service");
    JsonNode service = objects.get("Service");
    assertThat(service.at("/spec/selector"))
        .isEqualTo(objects.get("Deployment").at("/spec/selector/matchLabels"));
    assertThat(service.at("/spec/ports/0/targetPort").asInt()).isEqualTo(40001);
    assertThat(
            List.of(
                "from-all-seed-scrape-targets-allowed-ports",
                "namespace-selectors",
                "pod-label-selector-namespace-alias"))
        .map(key -> service.at("/metadata/annotations").path(POLICY + key).asText())
        .containsExactly(
            "[{\"port\":40001,\"protocol\":\"TCP\"}]",
            "[{\"matchLabels\":{\"kubernetes.io/metadata.name\":\"garden\"}}]",
            "extensions");
  }

  @Test
  void aBudgetAndAnAutoscalerCoverTheDeployment() throws Exception {
    Map<String, JsonNode> objects = render(FROM_THE_GARDENLET.formatted(SEED));

    assertThat(objects).containsKeys("PodDisruptionBudget", "VerticalPodAutoscaler");
    JsonNode deployment = objects.get("Deployment");
    JsonNode budget = objects.get("PodDisruptionBudget").path("spec");
    JsonNode autoscaler = objects.get("VerticalPodAutoscaler").path("spec");
    assertThat(budget.path("selector")).isEqualTo(deployment.at("/spec/selector"));
    assertThat(budget.path("maxUnavailable").asInt()).isOne();
    assertThat(autoscaler.at("/targetRef/name")).isEqualTo(deployment.at("/metadata/name"));
    assertThat(autoscaler.at("/resourcePolicy/containerPolicies/0/containerName"))
        .isEqualTo(deployment.at(POD + "/containers/0/name"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{} | false",
        "{vpa: {enabled: true}} | true",
        "{vpa: {enabled: false}, gardener: {version: v1.150.0}} | false",
        "{vpa: null, gardener: {version: v1.150.0}} | true"
      })
  void theAutoscalerIsLeftOutWhereItsKindMayBeUnknown(String values, boolean rendered)
      throws Exception {
    assertThat(render(values).containsKey("VerticalPodAutoscaler")).isEqualTo(rendered);
  }

  private Map<String, JsonNode> render(String values) throws Exception {
    KubernetesSerialization json = new KubernetesSerialization();
    return new Helm(directory)
        .render(Helm.CHARTS.resolve("extension"), "extension-test", values).stream()
            .collect(
                toMap(HasMetadata::getKind, object -> json.convertValue(object, JsonNode.class)));
  }

  private static List<String> args(JsonNode deployment) {
    return deployment.at(POD + "/containers/0/args").valueStream().map(JsonNode::asText).toList();
  }
}

package dev.trowel.charts;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.components.image.ImageVector;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the extension's chart makes of the values that Gardener v1.150 passes. */
@WithSeed
@Tag("slow")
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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "clusterCompatibility: [seed] | args: [] | shoot,seed",
        "autoEnable: [seed] | args: [] | shoot,seed",
        "clusterCompatibility: [garden, shoot] | args: [] | ''",
        "clusterCompatibility: [seed] | args: [--extension-classes=own] | seed,own",
        "clusterCompatibility: [seed] | gardener: {runtimeCluster: {enabled: true}} | garden"
      })
  void itServesTheClassSeedWhereTheRegistrationSaysSo(String entry, String more, String classes)
      throws Exception {
    String values = "{serves: [{kind: Extension, type: a, %s}], %s}".formatted(entry, more);

    assertThat(
            args(render(values).get("Deployment")).stream()
                .filter(arg -> arg.startsWith("--extension-classes="))
                .map(arg -> arg.replace("--extension-classes=", ""))
                .collect(joining(",")))
        .isEqualTo(classes);
  }

  @Test
  void thePodMayReachAGardenThatRunsInItsCluster() throws Exception {
    JsonNode labels =
        render(FROM_THE_GARDENLET.formatted(SEED))
            .get("Deployment")
            .at("/spec/template/metadata/labels");

    assertThat(labels.path(POLICY + "to-garden-virtual-garden-kube-apiserver-tcp-443").asText())
        .isEqualTo("allowed");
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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{config: {limit: 1000000}, imageVectorOverwrite: {images: [{name: a, repository: r, tag:"
            + " '1.10'}]}}",
        "{config: \"\\uFEFFlimit: 1000000\\r"
            + "\\n"
            + "\", imageVectorOverwrite: \"---\\n"
            + "images: [{name: a, repository: r, tag: 1.10}]\"}"
      })
  void theConfigAndTheOverwriteReachTheContainerAsMapsOrAsText(String values) throws Exception {
    Map<String, JsonNode> objects = render(values);

    JsonNode deployment = objects.get("Deployment");
    JsonNode container = deployment.at(POD + "/containers/0");
    JsonNode files = objects.get("ConfigMap");
    assertThat(args(deployment)).contains("--config-file=/etc/extension/config.yaml");
    assertThat(container.at("/env/1"))
        .isEqualTo(yaml("{name: IMAGEVECTOR_OVERWRITE, value: /etc/extension/images.yaml}"));
    assertThat(container.at("/volumeMounts/0/mountPath").asText()).isEqualTo("/etc/extension");
    assertThat(container.at("/volumeMounts/0/name"))
        .isEqualTo(deployment.at(POD + "/volumes/0/name"));
    assertThat(deployment.at(POD + "/volumes/0/configMap/name"))
        .isEqualTo(files.at("/metadata/name"));
    assertThat(files.at("/data/config.yaml").asText()).contains("limit: 1000000");
    assertThat(ImageVector.parse("images.yaml", files.at("/data/images.yaml").asText()).find("a"))
        .hasToString("r:1.10");
  }

  @Test
  void thePodsRollWhenEitherFileChangesAndOnlyThen() throws Exception {
    List<JsonNode> pods = new ArrayList<>();
    for (String values :
        List.of(
            "{config: {a: 1, b: 2}, imageVectorOverwrite: 'images: []'}",
            "{config: {a: 1, b: 3}, imageVectorOverwrite: 'images: []'}",
            "{config: {a: 1, b: 2}, imageVectorOverwrite: 'images: [{name: a, ref: r}]'}",
            "{config: {b: 2, a: 1}, imageVectorOverwrite: 'images: []', replicas: 2}")) {
      pods.add(render(values).get("Deployment").at("/spec/template"));
    }

    assertThat(pods.subList(0, 3)).doesNotHaveDuplicates();
    assertThat(pods.get(3)).isEqualTo(pods.get(0));
  }

  @Test
  void extraVolumesNeedNoFiles() throws Exception {
    Map<String, JsonNode> objects =
        render(
            """
            imageVectorOverwrite: {}
            extraVolumes: [{name: keys, secret: {secretName: keys}}]
            extraVolumeMounts: [{name: keys, mountPath: /keys}]
            """);

    JsonNode deployment = objects.get("Deployment");
    assertThat(deployment.at(POD + "/volumes"))
        .isEqualTo(yaml("[{name: keys, secret: {secretName: keys}}, {name: tmp, emptyDir: {}}]"));
    assertThat(deployment.at(POD + "/containers/0/volumeMounts/0"))
        .isEqualTo(yaml("{name: keys, mountPath: /keys}"));
    assertThat(objects).doesNotContainKey("ConfigMap");
    assertThat(deployment.toString()).doesNotContain("--config-file", "IMAGEVECTOR", "checksum/");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "imageVectorOverwrite: {images: [{name: a, repository: r, tag: 1.10}]} |"
            + " imageVectorOverwrite.images[0].tag is a number",
        "imageVectorOverwrite: [{name: a, ref: r}] | imageVectorOverwrite must be a map",
        "config: true | config must be a map"
      })
  void aFileThatWouldNotSayWhatWasMeantIsRefused(String values, String message) {
    assertThatThrownBy(() -> render(values)).hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "components: 'false' | get | ''",
        "components: true | get list create patch delete | get list watch create patch delete",
        "certificates: true | get list create patch delete | ''"
      })
  void onlyTheSwitchesGrantWhatComponentsNeed(
      String value, String onSecrets, String onManagedResources) throws Exception {
    JsonNode role =
        render("{serves: [{kind: Extension, type: a}], " + value + "}").get("ClusterRole");

    assertThat(verbs(role, "secrets")).isEqualTo(onSecrets);
    assertThat(verbs(role, "managedresources")).isEqualTo(onManagedResources);
    assertThat(verbs(role, "configmaps")).isEqualTo(onManagedResources.isEmpty() ? "" : "get");
    assertThat(verbs(role, "gardens")).isEmpty();
  }

  @Test
  void certificatesInARuntimeClusterMayFollowTheGardensRotation() throws Exception {
    JsonNode role = render("certificates: true\n" + FROM_THE_OPERATOR).get("ClusterRole");

    assertThat(verbs(role, "gardens")).isEqualTo("list");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "actuators: [] | machinedeployments | ''",
        "actuators: [] | secrets | get patch",
        "healthChecks: true | machinedeployments | list",
        "actuators: [Worker] | machinedeployments | get list watch create patch delete",
        "actuators: [Worker] | deployments/scale | patch",
        "actuators: [Worker] | managedresources | ''",
        "actuators: [ControlPlane] | managedresources | get list watch create patch delete",
        "actuators: [ControlPlane] | secrets | get patch list create delete",
        "actuators: [BackupEntry] | secrets | get patch create delete",
        "actuators: [BackupEntry] | namespaces | get list watch",
        "actuators: [Worker, ControlPlane], " + FROM_THE_OPERATOR + " | secrets | get patch"
      })
  void eachGenericActuatorIsGrantedItsOwnNeeds(String value, String resource, String verbs)
      throws Exception {
    String serves =
        "[{kind: Worker, type: a}, {kind: ControlPlane, type: a}, {kind: BackupEntry, type: a}]";

    assertThat(
            verbs(render("{serves: %s, %s}".formatted(serves, value)).get("ClusterRole"), resource))
        .isEqualTo(verbs);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "actuators: [worker] | no generic actuator for worker",
        "actuators: Worker | actuators must be a list",
        "{serves: [{kind: Extension, type: a}], actuators: [Worker]} | Worker is not among"
      })
  void anActuatorThatCannotBeMeantIsRefused(String values, String message) {
    assertThatThrownBy(() -> render(values)).hasMessageContaining(message);
  }

  private static String verbs(JsonNode role, String resource) {
    return role.path("rules")
        .valueStream()
        .filter(
            rule ->
                rule.path("resources")
                    .valueStream()
                    .map(JsonNode::asText)
                    .anyMatch(resource::equals))
        .flatMap(rule -> rule.path("verbs").valueStream())
        .map(JsonNode::asText)
        .collect(joining(" "));
  }

  private static JsonNode yaml(String text) {
    return new KubernetesSerialization().unmarshal("value: " + text, JsonNode.class).get("value");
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

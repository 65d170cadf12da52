package dev.trowel.charts;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.runner.ExtensionRunner;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import dev.trowel.testkit.internal.ChildJvm;
import dev.trowel.webhook.Webhook;
import dev.trowel.webhook.Webhooks;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The extension's chart with webhooks, and as the garden's admission. */
@WithSeed
@Tag("slow")
class WebhookChartTest {
  private static final Path CHART = Helm.CHARTS.resolve("extension");
  private static final String POLICY = "networking.resources.gardener.cloud/";
  private static final String CONTAINER = "/spec/template/spec/containers/0";

  /** What gardener-operator passes to an admission's chart in either cluster. */
  private static final String FOR_THE_RUNTIME_CLUSTER =
      "gardener: {runtimeCluster: {priorityClassName: gardener-garden-system-400}, virtualCluster:"
          + " {enabled: true, namespace: %s}}";

  private static final String FOR_THE_VIRTUAL_GARDEN =
      "gardener: {virtualCluster: {enabled: true, serviceAccount: {name: extension-admission-test,"
          + " namespace: kube-system}}}";

  @TempDir Path directory;

  @BeforeEach
  void needHelm() {
    Helm.assumeInstalled();
  }

  @Test
  void withoutTheSwitchThereIsNoTraceOfWebhooks() throws Exception {
    assertThat(render("extension-a", "webhooks: {enabled: 'false', shoots: true}").toString())
        .doesNotContainIgnoringCase("webhook")
        .doesNotContain("\"pods\"");
  }

  @Test
  void theServiceLeadsApiServersToThePortThatTheProcessOpens() throws Exception {
    Map<String, JsonNode> objects =
        render(
            "extension-a",
            """
            webhooks: {enabled: true, name: provider-a, shoots: true, disabled: ["*"]}
            usablePorts: [40001, 40002, 40003]
            """);

    JsonNode deployment = objects.get("Deployment test");
    JsonNode service = objects.get("Service gardener-extension-provider-a");
    assertThat(args(deployment))
        .contains(
            "--webhook-config-namespace=extension-a",
            "--webhook-config-server-port=40003",
            "--webhook-config-service-port=443",
            "--disable-webhooks=*");
    assertThat(service.at("/spec/selector")).isEqualTo(deployment.at("/spec/selector/matchLabels"));
    assertThat(service.at("/spec/ports/0").toString())
        .contains("\"port\":443", "\"targetPort\":40003");
    assertThat(
            List.of(
                "from-world-to-ports",
                "from-all-webhook-targets-allowed-ports",
                "namespace-selectors",
                "pod-label-selector-namespace-alias"))
        .map(key -> service.at("/metadata/annotations").path(POLICY + key).asText())
        .containsExactly(
            "[{\"protocol\":\"TCP\",\"port\":40003}]",
            "[{\"protocol\":\"TCP\",\"port\":40003}]",
            "[{\"matchLabels\":{\"kubernetes.io/metadata.name\":\"garden\"}},"
                + "{\"matchLabels\":{\"gardener.cloud/role\":\"shoot\"}}]",
            "extensions");
    assertThat(objects.get("ClusterRole extension-a:test").toString())
        .contains("managedresources", "\"pods\"");
  }

  @Test
  void theRuntimeClustersInstanceHasANameOfItsOwnAndNoRightsForShoots() throws Exception {
    Map<String, JsonNode> objects =
        render(
            "runtime-extension-a",
            "webhooks: {enabled: true, name: provider-a, shoots: true}\n"
                + ExtensionChartTest.FROM_THE_OPERATOR);

    assertThat(objects).containsKey("Service gardener-extension-provider-a-runtime");
    assertThat(objects.get("Deployment test").at(CONTAINER + "/env/1"))
        .hasToString("{\"name\":\"WEBHOOK_CONFIG_NAMESPACE\",\"value\":\"runtime-extension-a\"}");
    assertThat(objects.get("ClusterRole runtime-extension-a:test").toString())
        .contains("gardener-extension-provider-a-runtime")
        .doesNotContain("managedresources", "\"pods\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "disabled: [] | --disable-webhooks=*",
        "seedOnly: null, disabled: [a] | --disable-webhooks=*",
        "seedOnly: [controlplane], disabled: [a] | --disable-webhooks=a,controlplane",
        "seedOnly: [] | ''"
      })
  void theRuntimeClusterGetsOnlyTheWebhooksThatAreMeantForIt(String values, String flag)
      throws Exception {
    String webhooks = "webhooks: {enabled: true, %s}\n".formatted(values);

    List<String> inRuntime =
        args(
            render("runtime-extension-a", webhooks + ExtensionChartTest.FROM_THE_OPERATOR)
                .get("Deployment test"));

    assertThat(inRuntime.stream().filter(arg -> arg.startsWith("--disable-webhooks")).findAny())
        .isEqualTo(Optional.of(flag).filter(given -> !given.isEmpty()));
    assertThat(args(render("extension-a", webhooks).get("Deployment test")))
        .noneMatch(arg -> arg.matches("--disable-webhooks=.*(\\*|controlplane).*"));
  }

  @Test
  void aNameThatNoServiceCanHaveIsRefused() {
    assertThatThrownBy(() -> render("a", "webhooks: {enabled: true, name: provider.a}"))
        .hasMessageContaining("cannot be named \"gardener-extension-provider.a\"");
  }

  @Test
  void eachClusterGetsItsOwnPartOfTheAdmission() throws Exception {
    String name = "gardener-extension-admission-a";
    String values =
        "admission: {name: admission-a, image: 'a:1', gardenRules: [{apiGroups: [a], resources:"
            + " [cloudprofiles], verbs: [get]}]}\n";

    Map<String, JsonNode> virtual = render("extension-a", values + FOR_THE_VIRTUAL_GARDEN);
    Map<String, JsonNode> runtime =
        render("garden", values + FOR_THE_RUNTIME_CLUSTER.formatted("extension-a"));

    assertThat(virtual).containsOnlyKeys("ClusterRole " + name, "ClusterRoleBinding " + name);
    assertThat(virtual.get("ClusterRole " + name).toString()).contains("cloudprofiles");
    assertThat(runtime.keySet()).noneMatch(key -> key.startsWith("Cluster"));
    JsonNode deployment = runtime.get("Deployment " + name);
    assertThat(deployment.at(CONTAINER + "/image").asText()).isEqualTo("a:1");
    assertThat(args(deployment))
        .contains(
            "--webhook-config-mode=url",
            "--webhook-config-url=" + name + ".garden",
            "--webhook-config-owner-namespace=extension-a")
        .doesNotContain("--cloud-dir=/tmp/cloud");
    assertThat(deployment.at("/spec/template").toString())
        .contains(
            POLICY + "to-virtual-garden-kube-apiserver-tcp-443", "gardener-garden-system-400");
    assertThat(runtime.get("Service " + name).at("/metadata/annotations").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder(
            POLICY + "from-world-to-ports", POLICY + "from-all-webhook-targets-allowed-ports");
  }

  @Test
  void aProviderMutatesUnderTheChartsPermissions(TestSeed seed) throws Exception {
    seed.install(Infrastructure.class);
    seed.labelNamespace(Map.of("shoot.gardener.cloud/provider", "scripted"));
    String values =
        "{serves: [{kind: Infrastructure, type: scripted}], args: [--webhooks], webhooks: {enabled:"
            + " true, name: provider-scripted}}";
    String deployment =
        """
        {"metadata": {"name": "kube-apiserver"}, "spec": {"selector": {"matchLabels": {"a": "b"}},
          "template": {"metadata": {"labels": {"a": "b"}},
            "spec": {"containers": [{"name": "kube-apiserver", "image": "a", "args": ["--v=2"]}]}}}}
        """;
    String path = "/apis/apps/v1/namespaces/" + seed.namespace() + "/deployments";

    try (Release release = new Release(directory, CHART, seed.namespace(), values)) {
      release.start("dev.trowel.examples.scripted.ScriptedProvider", onLoopback(), Map.of());

      release.waitUntil(
          () -> tryOut(path, deployment).contains("[\"--v=2\",\"--cloud-provider=external\"]"));
    } finally {
      remove("mutatingwebhookconfigurations/gardener-extension-provider-scripted");
    }
  }

  /** The admission of {@link #theAdmissionRunsInOneClusterAndIsCalledByTheOther}. */
  static final class Admission {
    private Admission() {}

    public static void main(String[] args) {
      Webhook webhook =
          Webhooks.validating(
              "validator",
              ConfigMap.class,
              (map, old, context) -> {
                ObjectKey key = new ObjectKey(context.namespace(), "cloudprovider");
                throw new ExtensionException(
                    "has credentials: " + context.client().get(Secret.class, key).isPresent());
              });
      ExtensionRunner.named("admission-extension")
          .admissionInGarden()
          .with(webhook.withObjectLabels(Map.of("admission", "test")))
          .run(args);
    }
  }

  @Test
  void theAdmissionRunsInOneClusterAndIsCalledByTheOther(TestSeed seed) throws Exception {
    String namespace = seed.namespace();
    String rules =
        "admission: {gardenRules: [{apiGroups: [''], resources: [secrets], verbs: [get]}]}\n";
    ApiClient.of(seed.client())
        .createOrPatch(
            ResourceKind.untyped(ServiceAccount.class),
            new ObjectKey("kube-system", "extension-admission-test"),
            json -> {});
    Path garden = LocalApiServer.shared().kubeconfigFor("kube-system", "extension-admission-test");

    try (LocalApiServer runtimeCluster = LocalApiServer.start();
        Release inGarden =
            new Release(directory, CHART, namespace, rules + FOR_THE_VIRTUAL_GARDEN);
        Release release =
            new Release(
                runtimeCluster,
                directory,
                CHART,
                "default",
                "vpa: {enabled: false}\n" + FOR_THE_RUNTIME_CLUSTER.formatted(namespace))) {
      release.start(
          Admission.class.getName(), onLoopback(), Map.of("GARDEN_KUBECONFIG", garden.toString()));

      release.waitUntil(
          () ->
              tryOut(
                      "/api/v1/namespaces/" + namespace + "/configmaps",
                      "{\"metadata\": {\"name\": \"a\", \"labels\": {\"admission\": \"test\"}}}")
                  .contains("has credentials: true"));
      assertThat(runtimeCluster.client().secrets().inNamespace("default").list().getItems())
          .hasSize(3);
    } finally {
      remove("validatingwebhookconfigurations/gardener-extension-admission-extension");
    }
  }

  /** No Service leads anywhere without a kubelet. */
  private static List<String> onLoopback() throws IOException {
    int port = ChildJvm.freePort();
    return List.of(
        "--webhook-config-mode=url",
        "--webhook-config-url=127.0.0.1:" + port,
        "--webhook-config-server-host=127.0.0.1",
        "--webhook-config-server-port=" + port);
  }

  /** What a creation would store, or why it is refused. */
  private static String tryOut(String path, String object) {
    try {
      return ApiClient.of(LocalApiServer.shared().client())
          .withoutRepeats()
          .send("POST", path + "?dryRun=All", "application/json", object);
    } catch (KubernetesClientException e) {
      return e.getMessage();
    }
  }

  private static void remove(String configuration) {
    ApiClient api = ApiClient.of(LocalApiServer.shared().client());
    String path = "/apis/admissionregistration.k8s.io/v1/" + configuration;
    if (!Release.read(api, path).isEmpty()) {
      api.send("DELETE", path, "application/json", null);
    }
  }

  private Map<String, JsonNode> render(String namespace, String values) throws Exception {
    return new Helm(directory)
        .render(CHART, namespace, values).stream()
            .collect(toMap(it -> it.getKind() + " " + it.getMetadata().getName(), Json::tree));
  }

  private static List<String> args(JsonNode deployment) {
    return deployment.at(CONTAINER + "/args").valueStream().map(JsonNode::asText).toList();
  }
}

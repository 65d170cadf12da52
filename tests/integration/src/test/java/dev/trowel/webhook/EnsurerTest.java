package dev.trowel.webhook;

import static dev.trowel.webhook.AcmeEnsurer.API_SERVER;
import static dev.trowel.webhook.AcmeEnsurer.NODE;
import static dev.trowel.webhook.AcmeEnsurer.base64;
import static dev.trowel.webhook.AcmeEnsurer.node;
import static dev.trowel.webhook.AcmeEnsurer.parse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.kinds.OperatingSystemConfig.File;
import dev.trowel.testkit.WebhookCall;
import dev.trowel.webhook.edit.FileContents;
import dev.trowel.webhook.edit.Flags;
import dev.trowel.webhook.edit.Items;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnsurerTest {
  private final List<String> seen = new ArrayList<>();

  /** Overrides every method, notes the calls and changes nothing. */
  private final Ensurer recorder =
      (Ensurer)
          Proxy.newProxyInstance(
              Ensurer.class.getClassLoader(),
              new Class<?>[] {Ensurer.class},
              (proxy, method, arguments) -> {
                seen.add(method.getName());
                return "";
              });

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          apps/v1, Deployment, kube-apiserver, kubeApiServer
          apps/v1, Deployment, virtual-garden-kube-apiserver, kubeApiServer
          apps/v1, Deployment, kube-controller-manager, kubeControllerManager
          apps/v1, Deployment, virtual-garden-kube-controller-manager, kubeControllerManager
          apps/v1, Deployment, kube-scheduler, kubeScheduler
          apps/v1, Deployment, virtual-garden-kube-scheduler, ''
          apps/v1, Deployment, cluster-autoscaler, clusterAutoscaler
          apps/v1, Deployment, machine-controller-manager, machineControllerManager
          apps/v1, Deployment, vpn-seed-server, vpnSeedServer
          apps/v1, Deployment, gardener-resource-manager, resourceManager
          apps/v1, Deployment, virtual-garden-gardener-resource-manager, resourceManager
          apps/v1, StatefulSet, vpn-seed-server, vpnSeedServerStatefulSet
          apps/v1, StatefulSet, kube-apiserver, ''
          autoscaling.k8s.io/v1, VerticalPodAutoscaler, machine-controller-manager-vpa, machineControllerManagerVpa
          druid.gardener.cloud/v1alpha1, Etcd, etcd-main, etcd
          druid.gardener.cloud/v1alpha1, Etcd, virtual-garden-etcd-events, etcd
          """)
  void anObjectReachesTheMethodForItsKindAndName(
      String version, String kind, String name, String method) {
    String object =
        "{apiVersion: %s, kind: %s, metadata: {name: %s}}".formatted(version, kind, name);

    assertUnchanged(call(recorder).create(object));

    assertThat(String.join(",", seen)).isEqualTo(method);
  }

  @Test
  void aNodesPartsAreOfferedInOrderAndKeepTheirBytesWithNoCluster() {
    String untidy = node("# Mine.\r\nmaxPods:   64\r\nkind: KubeletConfiguration\r\n");

    assertUnchanged(
        call(recorder).create(untidy.replace("metadata:", "metadata:\n  namespace: garden")));

    assertThat(seen)
        .containsExactly(
            "kubeletService",
            "kubeletConfiguration",
            "kernelSettings",
            "kubeletCloudProviderConfig",
            "files",
            "units",
            "criConfig");
  }

  @Test
  void absentPartsOtherPurposesAndObjectsInDeletionAreSkipped() {
    ObjectNode bare = parse(NODE);
    bare.withObject("/spec").retain("type", "purpose");
    assertUnchanged(call(recorder).create(bare.toString()));
    assertThat(seen).containsExactly("kubeletCloudProviderConfig", "files", "units");
    seen.clear();

    assertUnchanged(
        call(recorder).create(NODE.replace("purpose: reconcile", "purpose: provision")));
    assertUnchanged(call(recorder).create(NODE.replace("purpose: reconcile", "purpose: later")));
    String deleted =
        NODE.replace("metadata:", "metadata:\n  deletionTimestamp: '2026-01-01T00:00:00Z'");
    assertUnchanged(call(recorder).update(deleted, NODE));
    assertThat(seen).containsExactly("provisionFiles", "provisionUnits");
  }

  @Test
  void settingWhatIsThereKeepsTheBytesAndOtherPartsAreNotEvenRead() {
    String broken = node("maxPods:   64 # Enough.\n").replace("Restart=always", "no option");

    assertUnchanged(call(maxPods(64L)).create(broken));
  }

  @Test
  void aPartThatCannotBeReadIsRefusedByName() {
    WebhookCall call = call(new AcmeEnsurer());
    String object = "OperatingSystemConfig shoot--test--unit/gardener-node-agent-cpu-original: ";

    assertThat(call.create(NODE.replace("Restart=always", "no option")).message())
        .isEqualTo(object + "unit kubelet.service: line 4: expected Name=Value");
    assertThat(call.create(node("maxPods: [")).message())
        .startsWith(object + "file /var/lib/kubelet/config/kubelet: content, line 1");
    assertThat(call.create(NODE.replace("encoding: b64", "encoding: gzip")).message())
        .isEqualTo(
            object + "file /var/lib/kubelet/config/kubelet: the encoding must be empty or \"b64\"");
  }

  @Test
  void textThatLooksLikeSomethingElseStaysTextForTheKubelet() {
    ObjectNode config = Json.object();
    for (String text :
        List.of(
            "",
            "y",
            "No",
            "on",
            "~",
            "null",
            "0755",
            "0x1F",
            "1_000",
            "1e3",
            "1.30",
            "-.5",
            "<<",
            "*",
            "a: b",
            "a #b",
            " a",
            "a\nb\n",
            "a\u0085b",
            "é ".repeat(60))) {
      config.put(text, text);
    }

    assertThat((JsonNode) KubeletYaml.read(KubeletYaml.write(config, ""))).isEqualTo(config);
  }

  @Test
  void filesAndTheRuntimeAreChangedAndKeepEncodingAndUnknownFields() {
    Ensurer ensurer =
        new Ensurer() {
          @Override
          public String kernelSettings(String text, EnsurerContext<String> context) {
            return text + "a = 1\n";
          }

          @Override
          public String kubeletCloudProviderConfig(EnsurerContext<String> context) {
            return context.namespace();
          }

          @Override
          public void files(Items<File> files, EnsurerContext<List<File>> context) {
            files.put(FileContents.file("/opt/bin/kubelet", 0700, ""));
          }

          @Override
          public void criConfig(ObjectNode config, EnsurerContext<ObjectNode> context) {
            config.put("cgroupDriver", "cgroupfs");
          }
        };
    ObjectNode expected = parse(NODE).withObject("/spec");
    expected.withObject("/criConfig").put("cgroupDriver", "cgroupfs");
    expected
        .withObject("/files/0")
        .put("permissions", 0700)
        .set("content", parse("inline: {encoding: b64, data: ''}"));
    expected
        .withObject("/files/2/content/inline")
        .put("data", "vm.max_map_count = 135217728\na = 1\n");
    expected
        .withArray("/files")
        .add(
            parse(
                "{path: /var/lib/kubelet/cloudprovider.conf, permissions: 420, content: {inline: {encoding: b64, data: %s}}}"
                    .formatted(base64("shoot--test--unit"))));

    assertThat(call(ensurer).create(NODE).json().path("spec")).isEqualTo(expected);
  }

  @Test
  void theContextHasTheOldPartAndTheVersionOfThePoolOrElseTheShoot() {
    WebhookCall call =
        call(new Ensurer() {
              @Override
              public void kubeletConfiguration(
                  ObjectNode config, EnsurerContext<ObjectNode> context) {
                seen.add(
                    context.kubeletVersion() + " " + context.old().map(it -> it.path("maxPods")));
              }
            })
            .withCluster(
                """
                spec:
                  shoot:
                    spec:
                      kubernetes: {version: 1.34.3}
                      provider:
                        workers: [{name: gpu}, {name: cpu, kubernetes: {version: 1.33.1}}]
                """);

    call.update(NODE, node("maxPods: 7"));
    call.create(NODE.replace("pool: cpu", "pool: gpu"));

    assertThat(seen).containsExactly("1.33.1 Optional[7]", "1.34.3 Optional.empty");
    assertThat(call.create(NODE.replace("metadata:", "metadata:\n  namespace: garden")).message())
        .startsWith("could not get cluster for namespace 'garden': ");
  }

  @Test
  void severalEnsurersWorkInTurnOnTheSamePart() {
    Ensurer second =
        new Ensurer() {
          @Override
          public void kubeApiServer(Deployment deployment, EnsurerContext<Deployment> context) {
            for (Deployment each : List.of(deployment, context.old().orElseThrow())) {
              seen.add(Flags.of(each, "kube-apiserver").get("--cloud-provider").orElse("none"));
            }
          }
        };

    call(new AcmeEnsurer(), second).update(API_SERVER, API_SERVER);

    assertThat(seen).containsExactly("external", "none");
  }

  @Test
  void onlyTheNeededKindsAreRegisteredAndTheLabelOnlyIfAllObjectsHaveIt() {
    Ensurer etcd =
        new Ensurer() {
          @Override
          public void etcd(ObjectNode etcd, EnsurerContext<ObjectNode> context) {
            etcd.withObject("/spec").put("storageClass", "fast").remove("later");
          }
        };
    Webhook labelled = Webhooks.controlPlane("acme", maxPods(1));
    Webhook both = Webhooks.controlPlane("acme", maxPods(1), etcd);

    assertThat(labelled.kinds())
        .map(ResourceKind::plural)
        .containsExactly("operatingsystemconfigs");
    assertThat(labelled.objectSelectors().get(0).getMatchLabels())
        .isEqualTo(
            Map.of("provider.extensions.gardener.cloud/mutated-by-controlplane-webhook", "true"));
    assertThat(both.kinds())
        .map(ResourceKind::plural)
        .containsExactly("etcds", "operatingsystemconfigs");
    assertThat(both.objectSelectors()).isEmpty();
    assertThat(
            WebhookCall.to(both)
                .create(
                    "{apiVersion: druid.gardener.cloud/v1alpha1, kind: Etcd, metadata: {name:"
                        + " etcd-main}, spec: {later: 1, replicas: 3}}")
                .json()
                .path("spec"))
        .isEqualTo(parse("{replicas: 3, storageClass: fast}"));
  }

  private static Ensurer maxPods(long count) {
    return new Ensurer() {
      @Override
      public void kubeletConfiguration(ObjectNode config, EnsurerContext<ObjectNode> context) {
        config.put("maxPods", count);
      }
    };
  }

  private static WebhookCall call(Ensurer... ensurers) {
    return WebhookCall.to(Webhooks.controlPlane("acme", ensurers));
  }

  private static void assertUnchanged(WebhookCall.Answer answer) {
    assertThat(answer.allowed()).as(answer.message()).isTrue();
    assertThat(answer.patch()).isEmpty();
  }
}

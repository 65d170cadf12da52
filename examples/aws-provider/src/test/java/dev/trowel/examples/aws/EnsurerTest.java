package dev.trowel.examples.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.trowel.components.access.WorkloadIdentity;
import dev.trowel.core.json.Json;
import dev.trowel.testkit.MutatorContract;
import dev.trowel.testkit.WebhookCall;
import dev.trowel.webhook.Webhook;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class EnsurerTest extends MutatorContract {
  private static final String CONFIG =
      """
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: OperatingSystemConfig
      metadata: {name: pool, namespace: shoot--test--web}
      spec:
        type: os
        purpose: reconcile
        units: [{name: kubelet.service, content: "[Service]\\nExecStart=/opt/bin/kubelet --v=2\\n"}]
        files:
          - {path: /var/lib/kubelet/config/kubelet, content: {inline: {data: "kind: KubeletConfiguration"}}}
          - {path: /etc/sysctl.d/99-k8s-general.conf, content: {inline: {data: "vm.swappiness = 0"}}}
      """;

  @Override
  protected Webhook webhook() {
    return AwsEnsurer.webhooks().get(0);
  }

  @Override
  protected List<String> samples() {
    return List.of(
        CONFIG, deployment("kube-controller-manager"), deployment("machine-controller-manager"));
  }

  @Test
  void nodesGetTheCloudsSettingsUnlessTheShootDeclines() {
    assertThat(call().create(CONFIG).json().toString())
        .contains(
            "--cloud-provider=external",
            "hostnamectl",
            "gc_thresh1 = 0",
            "enableControllerAttachDetach: true",
            "custom-mtu.service",
            "/opt/bin/mtu-customizer.sh",
            "--image-credential-provider-config",
            "/ecr-credential-provider:v1.");

    String declining =
        "spec: {shoot: {spec: {provider: {infrastructureConfig: {enableECRAccess: false,"
            + " enableMTUCustomizer: false}}}}}";
    assertThat(call().withCluster(declining).create(CONFIG).json().toString())
        .contains("--cloud-provider=external")
        .doesNotContain("mtu", "credential-provider");
  }

  @Test
  void theMachineManagerGetsTheDriverWithAPlaceForAToken() {
    JsonNode driver =
        call()
            .create(deployment("machine-controller-manager"))
            .json()
            .at("/spec/template/spec/containers/1");

    assertThat(driver.path("image").asText()).contains("machine-controller-manager-provider-aws");
    assertThat(driver.at("/volumeMounts/1/mountPath").asText() + "/token")
        .isEqualTo(WorkloadIdentity.TOKEN_PATH);
  }

  @Test
  void theSecretGetsACredentialsFileOfEitherKind() {
    assertThat(
            credentialsFile(
                secret("{}", Map.of("accessKeyID", "id\r\n", "secretAccessKey", "key"))))
        .isEqualTo("[default]\naws_access_key_id=id\naws_secret_access_key=key\nregion=eu-west-1");
    String labels =
        "{%s: workload-identity-token-requestor, workloadidentity.security.gardener.cloud/provider: aws}"
            .formatted(WorkloadIdentity.PURPOSE_LABEL);
    assertThat(
            credentialsFile(
                secret(labels, Map.of("config", "roleARN: arn:aws:iam::123456789012:role/a"))))
        .contains(
            "role_arn=arn:aws:iam::123456789012:role/a",
            "web_identity_token_file=" + WorkloadIdentity.TOKEN_PATH);
  }

  @Test
  void theProgramsThatReadTheSecretFindTheKeysThatWeUse() {
    JsonNode data =
        secret("{}", Map.of("accessKeyID", "id\n", "secretAccessKey", " key")).json().path("data");
    assertThat(List.of("accessKeyID", "secretAccessKey"))
        .map(key -> new String(Base64.getDecoder().decode(data.path(key).asText()), UTF_8))
        .containsExactly("id", "key");
    assertThat(
            secret("{}", Map.of("AWS_ACCESS_KEY_ID", "id", "AWS_SECRET_ACCESS_KEY", "key"))
                .message())
        .contains("accessKeyID");
  }

  @Test
  void anEtcdGetsItsStorageWhenItIsCreatedAndThenKeepsWhatItHas() {
    WebhookCall call = WebhookCall.to(AwsEnsurer.webhooks().get(2));
    String main =
        "{apiVersion: druid.gardener.cloud/v1alpha1, kind: Etcd, metadata: {name: etcd-main}, spec:"
            + " {storageCapacity: 80Gi}}";
    String events = main.replace("etcd-main", "etcd-events");
    String custom = main.replace("spec: {", "spec: {storageClass: custom, ");
    JsonNode created = call.create(events).json();

    assertThat(
            List.of(
                call.create(main).json(),
                created,
                call.update(events, created.toString()).json(),
                call.update(main, custom).json(),
                call.update(main, main).json()))
        .map(
            it ->
                it.at("/spec/storageClass").asText("none")
                    + " "
                    + it.at("/spec/storageCapacity").asText())
        .containsExactly("gardener.cloud-fast 25Gi", " 10Gi", " 80Gi", "custom 80Gi", "none 80Gi");
  }

  @Test
  void nginxExpectsTheProxyProtocol() {
    String config =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: addons-nginx-ingress-controller,"
            + " namespace: kube-system, labels: {app: nginx-ingress, component: controller,"
            + " release: addons}}}";

    assertThat(
            WebhookCall.to(AwsEnsurer.nginxIngress())
                .create(config)
                .json()
                .at("/data/use-proxy-protocol")
                .asText())
        .isEqualTo("true");
  }

  @Test
  @Tag("slow")
  void theChartBringsEtcdsStorageClassAndTheMtuCustomizerToASeedInAws() throws Exception {
    assertThat(Samples.chart("--set", "gardener.seed.provider=aws"))
        .contains("name: gardener.cloud-fast", "name: mtu-customizer");
    assertThat(Samples.chart("--set", "gardener.seed.provider=gcp"))
        .doesNotContain("StorageClass", "DaemonSet");
  }

  @Test
  void aKeyCannotAddALineToThatFile() {
    assertThat(
            secret(
                    "{}",
                    Map.of("accessKeyID", "id\ncredential_process=true", "secretAccessKey", "key"))
                .message())
        .contains("accessKeyID must be one word")
        .doesNotContain("credential_process");
  }

  private static WebhookCall.Answer secret(String labels, Map<String, String> data) {
    return WebhookCall.to(AwsEnsurer.webhooks().get(1))
        .withCluster(Samples.CLUSTER)
        .create(
            "{apiVersion: v1, kind: Secret, metadata: {name: cloudprovider, namespace: shoot--test--web, labels: %s}, data: %s}"
                .formatted(
                    labels, Json.text(Maps.transformValues(data, value -> value.getBytes(UTF_8)))));
  }

  private static String credentialsFile(WebhookCall.Answer answer) {
    return new String(
        Base64.getDecoder().decode(answer.json().at("/data/credentialsFile").asText()), UTF_8);
  }

  private static String deployment(String name) {
    return """
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: %1$s, namespace: shoot--test--web}
    spec: {template: {spec: {containers: [{name: %1$s, image: gardener, command: [%1$s]}]}}}
    """
        .formatted(name);
  }
}

package dev.trowel.actuators.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.testkit.MutatorContract;
import dev.trowel.webhook.Ensurer;
import dev.trowel.webhook.EnsurerContext;
import dev.trowel.webhook.Webhook;
import dev.trowel.webhook.Webhooks;
import dev.trowel.webhook.edit.Items;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachineSidecarTest extends MutatorContract {
  private static final String NAME = "machine-controller-manager-acme";
  private static final String LABELS =
      "labels: {provider.extensions.gardener.cloud/mutated-by-controlplane-webhook: 'true'}";
  private static final String DEPLOYMENT =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: machine-controller-manager, namespace: %s, %s}
      spec: {template: {spec: {containers: [{name: machine-controller-manager, image: mcm}%s]}}}
      """;
  private static final String VPA =
      """
      apiVersion: autoscaling.k8s.io/v1
      kind: VerticalPodAutoscaler
      metadata: {name: machine-controller-manager-vpa, %s}
      spec: {resourcePolicy: {containerPolicies: [{containerName: '*', mode: 'Off'}]}}
      """
          .formatted(LABELS);

  private static final class OwnEnsurer implements Ensurer {
    @Override
    public void machineControllerManager(
        Deployment deployment, EnsurerContext<Deployment> context) {
      Items.env(Items.containers(deployment).get(NAME)).put(new EnvVar("REGION", "north", null));
    }
  }

  @Override
  protected Webhook webhook() {
    return Webhooks.controlPlane("acme", MachineSidecar.of("acme", "driver:2"), new OwnEnsurer());
  }

  @Override
  protected List<String> samples() {
    return List.of(DEPLOYMENT.formatted("shoot--a--b", LABELS, ""), VPA);
  }

  @Test
  void anOlderSidecarIsReplacedAndTheProvidersEnsurerAddsToIt() {
    String older =
        DEPLOYMENT.formatted(
            "shoot--a--b", LABELS, ", {name: " + NAME + ", image: 'driver:1', command: [old]}");

    assertThat(call().create(older).json().at("/spec/template/spec/containers"))
        .isEqualTo(
            yaml(
                """
                - {name: machine-controller-manager, image: mcm}
                - name: machine-controller-manager-acme
                  image: driver:2
                  imagePullPolicy: IfNotPresent
                  args: [--control-kubeconfig=inClusterConfig, --kube-api-qps=100, --kube-api-burst=200,
                    --machine-creation-timeout=20m, --machine-drain-timeout=2h, --machine-health-timeout=10m,
                    --machine-safety-apiserver-statuscheck-timeout=30s,
                    --machine-safety-apiserver-statuscheck-period=1m, --machine-safety-orphan-vms-period=30m,
                    --namespace=shoot--a--b, --port=10259,
                    --target-kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig, --v=3]
                  env: [{name: REGION, value: north}]
                  ports: [{name: providermetrics, containerPort: 10259, protocol: TCP}]
                  livenessProbe: {httpGet: {path: /healthz, port: 10259, scheme: HTTP}, initialDelaySeconds: 30,
                    timeoutSeconds: 5, periodSeconds: 10, successThreshold: 1, failureThreshold: 3}
                  resources: {requests: {cpu: 10m, memory: 20Mi}}
                  securityContext: {allowPrivilegeEscalation: false}
                  volumeMounts:
                  - {name: kubeconfig, mountPath: /var/run/secrets/gardener.cloud/shoot/generic-kubeconfig, readOnly: true}
                """));
  }

  @Test
  void theAutoscalerChangesOnlyItsRequests() {
    assertThat(call().create(VPA).json().at("/spec/resourcePolicy/containerPolicies/1"))
        .isEqualTo(yaml("{containerName: " + NAME + ", controlledValues: RequestsOnly}"));
  }

  @Test
  void aSelfHostedShootThatIsBeingBootstrappedHasNoTarget() {
    Deployment after =
        call()
            .withCluster(
                "spec: {shoot: {spec: {provider: {workers: [{name: a}, {name: b, controlPlane:"
                    + " {}}]}}}}")
            .create(samples().get(0))
            .object(Deployment.class);

    Container sidecar = Items.containers(after).get(NAME);
    assertThat(sidecar.getArgs()).contains("--target-kubeconfig=none");
    assertThat(sidecar.getVolumeMounts()).isEmpty();
  }

  @Test
  void inKubeSystemTheTargetIsTheClusterThatItRunsIn() {
    assertThat(MachineSidecar.target("kube-system", true)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"Acme, driver, container's name", "'', driver, container's name", "acme, ' ', image"})
  void whatTheServerWouldRefuseFailsAtOnce(String provider, String image, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> MachineSidecar.of(provider, image))
        .withMessageContaining(message);
  }

  private static JsonNode yaml(String text) {
    return new KubernetesSerialization()
        .unmarshal("---\nvalue:\n" + text.indent(2), JsonNode.class)
        .get("value");
  }
}

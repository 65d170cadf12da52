package dev.trowel.examples.aws;

import static dev.trowel.core.model.OperationType.CREATE;
import static dev.trowel.core.model.OperationType.RECONCILE;
import static dev.trowel.core.model.OperationType.RESTORE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.components.managed.ManagedResources;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.json.Json;
import dev.trowel.core.kubeconfig.Kubeconfig;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.kinds.ControlPlane;
import dev.trowel.testkit.Handover;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a ControlPlane deploys, and whether each program could do its work with that. */
@Tag("slow")
@WithSeed
class ControlPlaneTest {
  private static final String ELECTION =
      "get,create,update leases.coordination.k8s.io; create,patch events; ";

  /** The requests that each program sends to the shoot. */
  private static final Map<String, String> NEEDS =
      Map.of(
          "cloud-controller-manager",
          ELECTION
              + "list,watch,patch,delete nodes; patch services/status; create"
              + " serviceaccounts/token",
          "aws-custom-route-controller",
          ELECTION + "get,list,watch nodes; patch,update nodes/status",
          "csi-provisioner",
          ELECTION
              + "list,watch,create,patch,delete persistentvolumes; list,watch,update"
              + " persistentvolumeclaims; list,watch"
              + " nodes,{storageclasses,csinodes,volumeattachments}; get {volumeattributesclasses};"
              + " get,list,watch,update <volumesnapshots>; get <volumesnapshotcontents>",
          "csi-attacher",
          ELECTION
              + "list,watch,patch persistentvolumes,{volumeattachments}; list,watch {csinodes};"
              + " patch {volumeattachments/status}",
          "csi-resizer",
          ELECTION
              + "list,watch,patch persistentvolumes; patch persistentvolumeclaims/status;"
              + " list,watch persistentvolumeclaims,{volumeattributesclasses}",
          "csi-snapshotter",
          ELECTION
              + "list,watch <volumesnapshotclasses,volumesnapshotcontents>;"
              + " patch,update <volumesnapshotcontents,volumesnapshotcontents/status>",
          "csi-snapshot-controller",
          ELECTION
              + "get,list,watch persistentvolumes,<volumesnapshotclasses>; list,watch,update"
              + " persistentvolumeclaims; list,watch,patch,update <volumesnapshots>; patch,update"
              + " <volumesnapshots/status>; list,watch,create,patch,update,delete"
              + " <volumesnapshotcontents>; patch <volumesnapshotcontents/status>",
          "csi-volume-modifier",
          "list,watch leases.coordination.k8s.io; create,patch events; list,watch,patch"
              + " persistentvolumes; list,watch persistentvolumeclaims");

  private static final String NO_OVERLAY =
      "spec: {networking: {type: calico, providerConfig: {overlay: {enabled: false}}}}";

  @Test
  void eachContainerHasTheTokenTheRightsAndTheNetworkThatItsProgramNeeds(TestSeed seed)
      throws Exception {
    deploy(seed);
    List<String> checked = new ArrayList<>();

    for (Deployment deployment :
        seed.client().apps().deployments().inNamespace(seed.namespace()).list().getItems()) {
      Map<String, String> labels = deployment.getSpec().getTemplate().getMetadata().getLabels();
      PodSpec pod = deployment.getSpec().getTemplate().getSpec();
      for (Container container : pod.getContainers()) {
        String name = container.getName();
        String words = container.getCommand() + " " + container.getArgs();
        List<String> networks = new ArrayList<>();
        if (words.contains("kubeconfig=/")) {
          KubernetesClient shoot = seed.shoot().clientOf(tokenOf(pod, container));
          assertThat(refused(shoot, "kube-system", NEEDS.get(name))).as(name).isEmpty();
          assertThat(refused(shoot, "kube-system", "get secrets").isEmpty())
              .as("whether %s can read Secrets", name)
              .isEqualTo(name.equals("cloud-controller-manager"));
          networks.add("networking.resources.gardener.cloud/to-kube-apiserver-tcp-443");
          networks.add("networking.gardener.cloud/to-dns");
          checked.add(name);
        }
        if (name.matches("cloud-controller-manager|aws-custom-route-controller|csi-driver")) {
          assertThat(container.getVolumeMounts())
              .as(name)
              .anyMatch(it -> it.getName().equals("cloudprovider"));
          networks.add("networking.gardener.cloud/to-public-networks");
        }
        if (words.contains("inClusterConfig")) {
          try (KubernetesClient own =
              clientOf(LocalApiServer.shared(), seed.namespace(), pod.getServiceAccountName())) {
            assertThat(own.secrets().inNamespace(seed.namespace()).withName("cloudprovider").get())
                .isNotNull();
          }
          networks.add("networking.gardener.cloud/to-runtime-apiserver");
        }
        networks.forEach(label -> assertThat(labels).as(name).containsEntry(label, "allowed"));
      }
    }

    assertThat(checked).containsExactlyInAnyOrderElementsOf(NEEDS.keySet());
    KubernetesClient shoot = seed.shoot().client();
    String account =
        shoot
            .apps()
            .daemonSets()
            .inNamespace("kube-system")
            .withName("csi-driver-node")
            .require()
            .getSpec()
            .getTemplate()
            .getSpec()
            .getServiceAccountName();
    String path = "/api/v1/namespaces/kube-system/serviceaccounts/" + account + "/token";
    String issued = ApiClient.of(shoot).send("POST", path, "application/json", "{}");
    String token = Json.read(issued, JsonNode.class).at("/status/token").asText();
    String kubeconfig =
        """
        current-context: a
        contexts: [{name: a, context: {cluster: a, user: a}}]
        clusters: [{name: a, cluster: {server: "%s", insecure-skip-tls-verify: true}}]
        users: [{name: a, user: {token: "%s"}}]
        """
            .formatted(shoot.getMasterUrl(), token);
    try (KubernetesClient node = Kubeconfig.fromUntrusted(kubeconfig, false).connect()) {
      assertThat(
              refused(
                  node,
                  "kube-system",
                  "get,watch nodes; list,watch {volumeattachments}; get secrets"))
          .containsExactly("get secrets");
    }
  }

  @Test
  void aShootHasSnapshotsAndItsControllersHaveWhatProviderAwsGivesThem(TestSeed seed)
      throws Exception {
    seed.updateShoot(
        "metadata: {annotations: {aws.provider.extensions.gardener.cloud/volume-attach-limit:"
            + " '20'}}");
    deploy(seed);

    List<String> inSeed = names(seed.resourceManager().objectsInSeed());
    for (String name :
        List.of(
            "cloud-controller-manager",
            "aws-custom-route-controller",
            "csi-driver-controller",
            "csi-snapshot-controller")) {
      assertThat(inSeed).contains("Deployment " + name, "VerticalPodAutoscaler " + name + "-vpa");
      assertThat(inSeed).contains("PodDisruptionBudget " + name);
      assertThat(selectorOf(seed, "policy/v1", "poddisruptionbudgets/" + name))
          .isEqualTo(selectorOf(seed, "apps/v1", "deployments/" + name));
    }
    assertThat(inSeed)
        .contains(
            "ServiceMonitor shoot-cloud-controller-manager",
            "ServiceMonitor shoot-csi-driver-controller",
            "PrometheusRule shoot-cloud-controller-manager");
    assertThat(
            seed.resourceManager().objectsInSeed().stream()
                .map(AnyObject::json)
                .toList()
                .toString())
        .contains(
            "NodeIPFamilies=\\\"ipv4\\\"",
            "--batching=true",
            "--concurrent-service-syncs=10",
            "--worker-threads=100");
    assertThat(names(seed.resourceManager().objectsInShoot()))
        .contains("ServiceAccount csi-volume-modifier");
    assertThat(inShoot(seed, "DaemonSet").toString()).contains("--volume-attach-limit=20");
    assertThat(inShoot(seed, "VolumeSnapshotClass").toString())
        .contains("is-default-class\":\"true");

    ApiClient shoot = ApiClient.of(seed.shoot().client());
    String path = "/apis/snapshot.storage.k8s.io/v1/namespaces/default/volumesnapshots";
    String snapshot =
        """
        {"apiVersion": "snapshot.storage.k8s.io/v1", "kind": "VolumeSnapshot", "metadata": {"name": "a"},
          "spec": {"volumeSnapshotClassName": "default", "source": {"persistentVolumeClaimName": "data"}}}
        """;
    String merge = "application/merge-patch+json";
    shoot.send("POST", path, "application/json", snapshot);
    assertThat(
            shoot.send(
                "PATCH",
                path + "/a/status",
                merge,
                "{\"status\": {\"readyToUse\": true, \"restoreSize\": \"1Gi\"}}"))
        .contains("\"readyToUse\":true", "\"restoreSize\":\"1Gi\"");
    assertThatThrownBy(
            () ->
                shoot.send("PATCH", path + "/a", merge, snapshot.replace("\"data\"", "\"other\"")))
        .hasMessageContaining("keeps its source");
  }

  @Test
  void anUnsupportedFieldIsRefusedInANewControlPlaneAndBlocksNoOther(TestSeed seed)
      throws Exception {
    ControlPlane plane = deploy(seed);
    ManagedObjects webhooks =
        ManagedObjects.named("extension-controlplane-shoot-webhooks").withoutSecretPrefix();
    ManagedResources resources = ManagedResources.in(ApiClient.of(seed.client()), seed.namespace());
    var unused = resources.apply(webhooks);
    String balancers = "providerConfig: {loadBalancerController: {enabled: true}}";

    seed.requestReconcile(plane, balancers);
    seed.awaitSucceeded(plane, RECONCILE);
    Handover<ControlPlane> handover = seed.migrate(plane);
    assertThat(resources.find(webhooks.name())).as("what provider-aws has left").isEmpty();
    seed.deleteAndAwaitGone(seed.awaitSucceeded(seed.restore(handover), RESTORE));

    String spec =
        Samples.controlPlane(Samples.STATUS).replace("type: aws,", "type: aws, " + balancers + ",");
    assertThat(seed.awaitError(seed.create(ControlPlane.class, spec)).description())
        .contains("loadBalancerController.enabled: Forbidden");
  }

  @Test
  void noConditionStaysThatProviderAwsWouldNotUpdate(TestSeed seed) throws Exception {
    ControlPlane plane = deploy(seed);
    seed.patchStatus(
        plane,
        "conditions: [{type: SystemComponentsHealthy, status: 'False', reason: Old, message: old,"
            + " lastUpdateTime: '2026-01-01T00:00:00Z', lastTransitionTime:"
            + " '2026-01-01T00:00:00Z'}]");

    seed.start(AwsProvider.controlPlaneHealth().build());

    seed.await(
        plane,
        "have one condition",
        now ->
            now.conditions().stream()
                .map(it -> it.type())
                .toList()
                .equals(List.of("ControlPlaneHealthy")));
  }

  /** The test kit's shoot serves no such policies, so they are taken to a server that does. */
  @Test
  void withoutAnOverlayCalicoCannotDeclareANodesNetworkAvailable(TestSeed seed) throws Exception {
    seed.updateShoot(NO_OVERLAY);
    seed.updateShoot(
        "spec: {kubernetes: {version: 1.34.3, kubeAPIServer: {featureGates:"
            + " {MutatingAdmissionPolicy: true}, runtimeConfig:"
            + " {admissionregistration.k8s.io/v1beta1: true}}}}");
    Samples.prepare(seed);
    seed.start(AwsProvider.controlPlanes());
    seed.awaitSucceeded(
        seed.create(ControlPlane.class, Samples.controlPlane(Samples.STATUS)), CREATE);
    String payload =
        seed.client().secrets().inNamespace(seed.namespace()).list().getItems().stream()
            .filter(
                it -> it.getMetadata().getName().matches("extension-controlplane-shoot(-\\w{8})?"))
            .map(it -> new String(Base64.getDecoder().decode(it.getData().get("data.yaml")), UTF_8))
            .findFirst()
            .orElseThrow();
    List<AnyObject> policies =
        Splitter.on("---\n")
            .omitEmptyStrings()
            .splitToStream(payload)
            .map(
                it ->
                    AnyObject.of(
                        seed.client().getKubernetesSerialization().unmarshal(it, JsonNode.class)))
            .filter(it -> it.getKind().startsWith("MutatingAdmissionPolicy"))
            .toList();
    assertThat(policies).hasSize(2);

    try (LocalApiServer server =
        LocalApiServer.start(
            List.of(
                "--feature-gates=MutatingAdmissionPolicy=true",
                "--runtime-config=admissionregistration.k8s.io/v1beta1=true"))) {
      ApiClient api = ApiClient.of(server.client());
      policies.forEach(
          it ->
              api.create(
                  api.discover(it.getApiVersion(), it.getKind()).orElseThrow(), "", it.json()));
      server
          .client()
          .resourceList(
              Samples.objects(
                  server.client(),
                  """
                  {apiVersion: v1, kind: ServiceAccount, metadata: {name: calico-node, namespace: kube-system}}
                  ---
                  {apiVersion: v1, kind: Node, metadata: {name: a}}
                  ---
                  apiVersion: rbac.authorization.k8s.io/v1
                  kind: ClusterRoleBinding
                  metadata: {name: calico}
                  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
                  subjects: [{kind: ServiceAccount, name: calico-node, namespace: kube-system}]
                  """))
          .create();
      try (KubernetesClient calico = clientOf(server, "kube-system", "calico-node")) {
        await()
            .atMost(Duration.ofSeconds(30))
            .ignoreExceptions()
            .untilAsserted(
                () -> {
                  assertThat(report(server.client(), "True"))
                      .containsExactly("NetworkUnavailable=True", "Other=True");
                  assertThat(report(calico, "False"))
                      .containsExactly("NetworkUnavailable=True", "Other=False");
                });
      }
    }
  }

  /** Gives two conditions of the node a status, and returns what the node has then. */
  private static List<String> report(KubernetesClient client, String status) {
    String patch =
        "{\"status\": {\"conditions\": [{\"type\": \"NetworkUnavailable\", \"status\": \"%s\"},"
            + " {\"type\": \"Other\", \"status\": \"%<s\"}]}}";
    String node =
        ApiClient.of(client)
            .send(
                "PATCH",
                "/api/v1/nodes/a/status",
                "application/merge-patch+json",
                patch.formatted(status));
    return Json.read(node, JsonNode.class)
        .at("/status/conditions")
        .valueStream()
        .map(it -> it.path("type").asText() + "=" + it.path("status").asText())
        .sorted()
        .toList();
  }

  private static ControlPlane deploy(TestSeed seed) throws Exception {
    seed.restrictTo(Samples.chart());
    Samples.prepare(seed);
    seed.updateShoot(NO_OVERLAY);
    seed.shoot();
    seed.resourceManager();
    seed.start(AwsProvider.controlPlanes());
    ControlPlane plane =
        seed.awaitSucceeded(
            seed.create(ControlPlane.class, Samples.controlPlane(Samples.STATUS)), CREATE);
    seed.resourceManager().sync();
    return plane;
  }

  private static JsonNode selectorOf(TestSeed seed, String api, String object) {
    String path = "/apis/" + api + "/namespaces/" + seed.namespace() + "/" + object;
    return Json.read(seed.client().raw(path), JsonNode.class).requiredAt("/spec/selector");
  }

  private static JsonNode inShoot(TestSeed seed, String kind) {
    return await()
        .atMost(Duration.ofSeconds(30))
        .until(
            () ->
                seed.resourceManager().objectsInShoot().stream()
                    .filter(it -> it.getKind().equals(kind))
                    .toList(),
            found -> found.size() == 1)
        .get(0)
        .json();
  }

  /** The Secret whose token lies beside the kubeconfig that the container mounts. */
  private static String tokenOf(PodSpec pod, Container container) {
    String volume =
        container.getVolumeMounts().stream()
            .filter(it -> it.getMountPath().endsWith("/generic-kubeconfig"))
            .findFirst()
            .orElseThrow()
            .getName();
    return pod.getVolumes().stream()
        .filter(it -> it.getName().equals(volume))
        .flatMap(it -> it.getProjected().getSources().stream())
        .map(it -> it.getSecret().getName())
        .filter(name -> name.startsWith("shoot-access-"))
        .findFirst()
        .orElseThrow();
  }

  /**
   * Asks the server about each request. Braces stand for storage.k8s.io, and angles for snapshots.
   */
  private static List<String> refused(KubernetesClient client, String namespace, String requests) {
    List<String> refused = new ArrayList<>();
    for (String line : Splitter.on("; ").split(requests)) {
      List<String> parts = Splitter.on(' ').splitToList(line);
      String group = "";
      for (String word : Splitter.on(',').split(parts.get(1))) {
        group =
            word.startsWith("{")
                ? "storage.k8s.io"
                : word.startsWith("<") ? "snapshot.storage.k8s.io" : group;
        List<String> resource = Splitter.on('/').splitToList(word.replaceAll("[{}<>]", "") + "/");
        List<String> name = Splitter.on('.').limit(2).splitToList(resource.get(0));
        for (String verb : Splitter.on(',').split(parts.get(0))) {
          Map<String, String> attributes =
              Map.of(
                  "verb",
                  verb,
                  "group",
                  name.size() == 2 ? name.get(1) : group,
                  "resource",
                  name.get(0),
                  "subresource",
                  resource.get(1),
                  "namespace",
                  name.get(0).equals("leases") ? namespace : "");
          String review =
              ApiClient.of(client)
                  .send(
                      "POST",
                      "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
                      "application/json",
                      Json.text(Map.of("spec", Map.of("resourceAttributes", attributes))));
          if (!Json.read(review, JsonNode.class).at("/status/allowed").asBoolean()) {
            refused.add(verb + " " + word);
          }
        }
      }
    }
    return refused;
  }

  private static KubernetesClient clientOf(
      LocalApiServer server, String namespace, String account) {
    return Kubeconfig.fromFile(server.kubeconfigFor(namespace, account)).connect();
  }

  private static List<String> names(List<AnyObject> objects) {
    return objects.stream().map(it -> it.getKind() + " " + it.name()).toList();
  }
}

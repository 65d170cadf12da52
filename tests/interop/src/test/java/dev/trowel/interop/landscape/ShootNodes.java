package dev.trowel.interop.landscape;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.testkit.internal.Yaml;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Stands in for what runs on a shoot's VMs, and for its scheduler. Gardener's local driver makes a
 * Pod in the "cloud" for each Machine. Such a VM boots, joins as a Node, and takes pods.
 */
public final class ShootNodes implements AutoCloseable {
  /** While the VMs' namespace has this label, no new VM joins the shoot. */
  public static final String HOLD = "interop.trowel.dev/hold";

  private static final int KUBELET_PORT = 10250;
  private static final String CHECKSUM = "checksum/cloud-config-data";
  private static final String UPDATE = "node.machine.sapcloud.io/";

  private final Server cloud;
  private final Server shoot;
  private final String version;
  private final Loop loop;
  private final Supplier<List<AnyObject>> account;
  private final Supplier<List<AnyObject>> machines;
  private final Supplier<List<AnyObject>> nodes;
  private final Supplier<List<AnyObject>> configurations;

  /**
   * Serves until it is closed.
   *
   * @param namespace of the Machines in the seed, and of their VMs in the cloud
   */
  public ShootNodes(Server cloud, Server seed, Server shoot, String namespace) {
    this.cloud = cloud;
    this.shoot = shoot;
    version = shoot.version();
    cloud.apply("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}".formatted(namespace));
    loop = new Loop("nodes of " + namespace);
    account = loop.watch(cloud, Kind.NAMESPACE.all().where("metadata.name", namespace));
    machines = loop.watch(seed, Kind.MACHINE.in(namespace));
    nodes = loop.watch(shoot, Kind.NODE.all());
    configurations =
        loop.watch(
            shoot,
            Kind.SECRET.in("kube-system").labelled("gardener.cloud/role=operating-system-config"));
    Supplier<List<AnyObject>> vms = loop.watch(cloud, Kind.POD.in(namespace));
    Supplier<List<AnyObject>> pods = loop.watch(shoot, Kind.POD.in("kube-system"));
    loop.start(
        () -> {
          loop.forEach(vms.get(), this::boot);
          loop.forEach(nodes.get(), this::applyConfiguration);
          loop.forEach(nodes.get(), this::updateInPlace);
          loop.forEach(pods.get(), this::run);
        });
  }

  /** Accepts the port forwarding with which the gardenlet checks the VPN, for all Nodes. */
  static void startKubeletPort() throws IOException {
    SelfSigned kubelet = SelfSigned.of("kubelet", "CN=kubelet");
    Sockets.listen(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), KUBELET_PORT),
        client ->
            Sockets.answer(
                client,
                kubelet.key(),
                List.of(kubelet.certificate()),
                """
                HTTP/1.1 101 Switching Protocols
                Connection: Upgrade
                Upgrade: SPDY/3.1
                X-Stream-Protocol-Version: portforward.k8s.io
                """));
  }

  @Override
  public void close() {
    loop.close();
  }

  private void boot(AnyObject vm) {
    if (Pods.isPending(vm)) {
      cloud.patchStatus(vm, Pods.running());
    }
    // machine-controller-manager takes a Node that is there before its Machine names it for a stale
    // one.
    Optional<AnyObject> machine =
        machines.get().stream()
            .filter(it -> !it.isDeleting() && vm.name().equals(it.labels().get("node")))
            .findAny();
    boolean held = account.get().stream().anyMatch(it -> it.labels().containsKey(HOLD));
    if (machine.isPresent() && !held && !names(nodes.get()).contains(vm.name())) {
      join(vm.name(), machine.get());
    }
  }

  private void join(String name, AnyObject machine) {
    ObjectNode node =
        Yaml.object(
            """
            metadata:
              name: %1$s
              labels: {kubernetes.io/hostname: %1$s, kubernetes.io/os: linux}
            spec: {providerID: %1$s}
            status:
              conditions: %2$s
              addresses: [{type: InternalIP, address: 127.0.0.1}]
              daemonEndpoints: {kubeletEndpoint: {Port: %3$d}}
              nodeInfo: {kubeletVersion: v%4$s}
            """
                .formatted(name, Server.trueConditions("Ready"), KUBELET_PORT, version));
    // A kubelet registers with the labels of its pool.
    machine
        .json()
        .at("/spec/nodeTemplate/metadata/labels")
        .forEachEntry(node.withObject("/metadata/labels")::set);
    shoot.api().create(Kind.NODE.resource, "", node);
  }

  /** Reports, as gardener-node-agent does, that the Node has its pool's newest configuration. */
  private void applyConfiguration(AnyObject node) {
    String wanted = node.labels().get("worker.gardener.cloud/gardener-node-agent-secret-name");
    for (AnyObject secret : configurations.get()) {
      String checksum = secret.annotations().get("checksum/data-script");
      if (secret.name().equals(wanted) && !checksum.equals(node.annotations().get(CHECKSUM))) {
        shoot.apply(
            """
            apiVersion: coordination.k8s.io/v1
            kind: Lease
            metadata:
              name: gardener-node-agent-%1$s
              namespace: kube-system
              ownerReferences: [{apiVersion: v1, kind: Node, name: %1$s, uid: %2$s}]
            spec: {renewTime: "%3$s", leaseDurationSeconds: 2592000}
            """
                .formatted(node.name(), node.uid(), Json.microTime(Instant.now())));
        shoot.patch(node, "metadata: {annotations: {%s: '%s'}}".formatted(CHECKSUM, checksum));
      }
    }
  }

  private void updateInPlace(AnyObject node) {
    if (node.labels().containsKey(UPDATE + "selected-for-update")
        && !node.labels().containsKey(UPDATE + "update-result")
        && Server.condition(node, "InPlaceUpdate")
            .path("reason")
            .asText()
            .equals("ReadyForUpdate")) {
      shoot.patch(
          node,
          "metadata: {resourceVersion: '%s', labels: {%supdate-result: successful}}"
              .formatted(node.resourceVersion(), UPDATE));
    }
  }

  private void run(AnyObject pod) {
    String node = pod.field(String.class, "spec", "nodeName").orElse("");
    if (pod.isDeleting() || (!node.isEmpty() && isGone(node))) {
      shoot.send("DELETE", pod, "", Json.object().put("gracePeriodSeconds", 0));
    } else if (node.isEmpty()) {
      for (String chosen : nodeFor(pod).stream().toList()) {
        String binding = "{metadata: {name: %s}, target: {name: %s}}".formatted(pod.name(), chosen);
        shoot.send("POST", pod, "/binding", Yaml.object(binding));
      }
    } else if (Pods.isPending(pod)) {
      shoot.patchStatus(pod, Pods.running());
    }
  }

  /** The watch of the Nodes may be behind that of the pods. */
  private boolean isGone(String node) {
    return !names(nodes.get()).contains(node) && shoot.find(Kind.NODE, "", node).isEmpty();
  }

  /** The Node that a DaemonSet has chosen, or else the newest that takes pods. */
  private Optional<String> nodeFor(AnyObject pod) {
    JsonNode chosen = pod.json().at("/spec/affinity/nodeAffinity").findPath("matchFields");
    return chosen.isMissingNode()
        ? Streams.findLast(
                nodes.get().stream().filter(it -> !it.json().at("/spec/unschedulable").asBoolean()))
            .map(AnyObject::name)
        : Optional.of(chosen.at("/0/values/0").asText());
  }

  private static Set<String> names(List<AnyObject> objects) {
    return objects.stream().map(AnyObject::name).collect(toSet());
  }
}

package dev.trowel.interop.landscape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Stands in for a seed's nodes. The pods of an extension or a control plane get ready once their
 * Secrets and ConfigMaps exist. Those whose {@linkplain Commands programs} run here must also pass
 * their readiness probe. All others are ready at once.
 */
final class SeedKubelet {
  private final Server seed;
  private final Access access;
  private final SeedNetwork network;
  private final Commands commands;
  private final Shoots shoots;
  private final Loop loop;

  /** By the key of the ReplicaSet. */
  private final Map<ObjectKey, RunningPod> running = new ConcurrentHashMap<>();

  private int lastAddress;

  SeedKubelet(Server seed, SeedNetwork network, Commands commands, Shoots shoots) {
    this.seed = seed;
    this.access = Access.in(Workspace.kubeconfig(network.name()));
    this.network = network;
    this.commands = commands;
    this.shoots = shoots;
    loop = new Loop("pods of " + network.name());
  }

  void start() {
    Supplier<List<AnyObject>> pods = loop.watch(seed, Kind.POD.all());
    loop.start(() -> reconcile(pods.get()));
  }

  /** Where a Service with this selector and target port leads. */
  Optional<InetSocketAddress> endpoint(String namespace, JsonNode selector, JsonNode port) {
    return running.values().stream()
        .filter(pod -> pod.isReady() && pod.isSelectedBy(namespace, selector))
        .map(pod -> pod.endpoint(port))
        .findFirst();
  }

  private void reconcile(List<AnyObject> pods) {
    Set<ObjectKey> wanted =
        pods.stream().filter(commands::runs).map(SeedKubelet::replicaSetOf).collect(toSet());
    for (ObjectKey gone : Sets.difference(running.keySet(), wanted).immutableCopy()) {
      RunningPod pod = running.remove(gone);
      shoots.forget(pod.address());
      pod.stop();
    }
    loop.forEach(pods.stream().filter(Pods::isPending).toList(), this::admit);
  }

  private void admit(AnyObject pod) throws Exception {
    ObjectNode status = Pods.running();
    if (commands.runs(pod)) {
      ObjectKey key = replicaSetOf(pod);
      if (!running.containsKey(key)) {
        running.put(key, launch(pod));
      }
      RunningPod process = running.get(key);
      if (!process.isReady()) {
        if (pod.name().startsWith(Commands.API_SERVER + "-")) {
          shoots.serve(pod.namespace(), process.address());
        }
        process.probe();
      }
      status.put("podIP", process.address());
    } else if (pod.namespace().startsWith("shoot-")) {
      Volumes.of(seed, pod);
    }
    seed.patchStatus(pod, status);
  }

  private RunningPod launch(AnyObject pod) throws Loop.NotYet {
    JsonNode spec = pod.json().path("spec");
    Volumes volumes = Volumes.of(seed, pod);
    Sandbox sandbox =
        new Sandbox(network, network.pod(++lastAddress), pod.namespace(), spec.path("hostAliases"));
    sandbox.mount(volumes);
    if (spec.has("serviceAccountName")) {
      String token = seed.tokenOf(pod.namespace(), spec.path("serviceAccountName").asText());
      sandbox.mountServiceAccount(token, access.authority());
    }
    RunningPod process = new RunningPod(pod, sandbox);
    for (JsonNode container : spec.path("containers")) {
      String name =
          "%s/%s.%s".formatted(network.name(), pod.namespace(), container.path("name").asText());
      commands
          .of(pod, container, sandbox)
          .ifPresent(command -> process.start(name, command, variablesOf(pod, container, sandbox)));
    }
    return process;
  }

  private Map<String, String> variablesOf(AnyObject pod, JsonNode container, Sandbox sandbox) {
    Map<String, String> variables = new HashMap<>();
    for (JsonNode variable : container.path("env")) {
      variables.put(variable.path("name").asText(), sandbox.translate(valueOf(variable, pod)));
    }
    variables.put("KUBERNETES_SERVICE_HOST", access.server().getHost());
    variables.put("KUBERNETES_SERVICE_PORT", Integer.toString(access.server().getPort()));
    return variables;
  }

  private String valueOf(JsonNode variable, AnyObject pod) {
    JsonNode from = variable.path("valueFrom");
    if (from.has("fieldRef")) {
      return Server.text(pod, "/" + from.at("/fieldRef/fieldPath").asText().replace('.', '/'));
    }
    Kind kind = from.has("secretKeyRef") ? Kind.SECRET : Kind.CONFIG_MAP;
    JsonNode reference = from.path(kind == Kind.SECRET ? "secretKeyRef" : "configMapKeyRef");
    if (reference.isMissingNode()) {
      return variable.path("value").asText();
    }
    return seed.find(kind, pod.namespace(), reference.path("name").asText())
        .map(object -> Volumes.dataOf(kind, object).get(reference.path("key").asText()))
        .map(bytes -> new String(bytes, UTF_8))
        .orElse("");
  }

  private static ObjectKey replicaSetOf(AnyObject pod) {
    return new ObjectKey(
        pod.namespace(), pod.field(String.class, "metadata", "generateName").orElse(pod.name()));
  }
}
